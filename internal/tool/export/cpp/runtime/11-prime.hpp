// ---- Primes ----

inline Num productModulo(Num a, Num b, Num m) {
    if (!m.small()) return a * b % m;
    if (productFits(a.n, b.n)) return a.n * b.n % m.n;
    u64 product = 0;
    for (u64 x = u64(a.n), y = u64(b.n); y > 0; y /= 2) {
        if (y % 2 && (product += x) >= u64(m.n)) product -= u64(m.n);
        if ((x *= 2) >= u64(m.n)) x -= u64(m.n);
    }
    return i64(product);
}

// Miller-Rabin. The twelve small bases are a proof below 2^64; beyond it, eight
// large ones are added that depend on p.
inline Num isPrime(Num p) {
    if (!p.known()) return p;
    if (!isWhole(p) || (p < 2).isTrue()) return 0;
    if (!p.small() && widen(p).top.size() > 40) return Num::none(TooLarge);
    std::vector<Num> bases{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (Num base : bases)
        if ((p % base == 0).isTrue()) return p == base;
    if (p.small() && p.n < 3215031751) bases.resize(4);
    for (i64 k = 1; k <= 8 && !p.small(); ++k) bases.push_back(p % (1000000007 * k + 998244353) + 41);
    Num odd = p - 1;
    int twos = 0;
    for (; (odd % 2 == 0).isTrue(); ++twos) odd = floorOf(odd / 2);
    for (Num base : bases) {
        Num x = 1;
        for (Num e = odd; (0 < e).isTrue(); e = e.small() ? Num(e.n / 2) : floorOf(e / 2), base = productModulo(base, base, p))
            if ((e % 2).isTrue()) x = productModulo(x, base, p);
        bool passes = (x == 1).isTrue();
        for (int k = 0; k < twos && !passes; ++k, x = productModulo(x, x, p)) passes = (x == p - 1).isTrue();
        if (!passes) return 0;
    }
    return 1;
}
