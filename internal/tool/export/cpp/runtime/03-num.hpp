// ---- Exact numbers ----
//
// An expression may have no value. Of two reasons, the lower wins.
enum State : i64 {
    Missing = -4,    // an element beyond the end of its array: the instance is skipped
    Absent = -3,     // a variable that was not read: it drops out of && and ||
    Undefined = -2,  // division by zero, or a fixed subscript out of range: a violation
    TooLarge = -1,
    Known = 0,
};

// A fraction n/d in lowest terms if d > 0; the address n of a large one if d is
// 0; and else no value, for the reason d. A condition is 0 or 1.
struct Num {
    i64 n = 0, d = Absent;

    Num() = default;
    Num(i64 v) : n(v), d(1) {}
    Num(i64 top, i64 bottom) : n(top), d(bottom) {}
    static Num none(State why) { return {0, why}; }
    State state() const { return d < 0 ? State(d) : Known; }
    bool known() const { return d >= 0; }
    bool small() const { return d == 1; }
    bool isTrue() const { return d == 1 && n != 0; }
};

template <class... T>
State stateOf(const T&... values) {
    State worst = Known;
    ((worst = values.state() < worst ? values.state() : worst), ...);
    return worst;
}

struct Ratio {
    Big top, bottom;
};

inline Ratio widen(Num x) {
    if (x.d > 0) return {x.n, x.d};
    Ratio r;
    const i64* words = reinterpret_cast<const i64*>(size_t(x.n));
    for (Big* part : {&r.top, &r.bottom}) {
        part->sign = int(words[0]);
        part->limbs.assign(words + 2, words + 2 + words[1]);
        words += 2 + words[1];
    }
    return r;
}

inline Num narrow(Big top, Big bottom = 1) {
    if (!bottom.isOne()) {
        int sign = top.sign * bottom.sign;
        Big common = greatestDivisor(top, bottom);
        top = divide(top, common);
        bottom = divide(bottom, common);
        top.sign = sign;
    }
    Num x;
    if (top.fits(x.n) && bottom.fits(x.d)) return x;
    i64* words = static_cast<i64*>(allocate(i64((4 + top.size() + bottom.size()) * sizeof(i64))));
    x = {i64(reinterpret_cast<size_t>(words)), 0};
    for (const Big* part : {&top, &bottom}) {
        *words++ = part->sign;
        *words++ = i64(part->size());
        for (i64 limb : part->limbs) *words++ = limb;
    }
    return x;
}

inline i64 magnitude(i64 v) { return v < 0 ? -v : v; }
inline bool sumFits(i64 a, i64 b) { return b >= 0 ? a <= LLONG_MAX - b : a >= -LLONG_MAX - b; }
inline bool productFits(i64 a, i64 b) { return (magnitude(a) | magnitude(b)) >> 31 == 0 || b == 0 || magnitude(a) <= LLONG_MAX / magnitude(b); }

inline i64 greatestDivisor(i64 a, i64 b) { return b == 0 ? magnitude(a) : greatestDivisor(b, a % b); }

inline Num fraction(i64 top, i64 bottom) {
    i64 common = bottom == 1 ? 1 : greatestDivisor(top, bottom);
    return {top / common, bottom / common};
}

// Whether both can be put over one denominator in 64 bits.
inline bool crossFits(Num a, Num b) { return a.d > 0 && b.d > 0 && productFits(a.n, b.d) && productFits(b.n, a.d); }

inline Num operator-(Num a) {
    if (a.d != 0) return {-a.n, a.d};
    Ratio x = widen(a);
    x.top.sign = -x.top.sign;
    return narrow(x.top, x.bottom);
}

inline Num addSlowly(Num a, Num b) {
    if (State s = stateOf(a, b)) return Num::none(s);
    if (crossFits(a, b) && productFits(a.d, b.d) && sumFits(a.n * b.d, b.n * a.d)) return fraction(a.n * b.d + b.n * a.d, a.d * b.d);
    Ratio x = widen(a), y = widen(b);
    return narrow(add(multiply(x.top, y.bottom), multiply(y.top, x.bottom)), multiply(x.bottom, y.bottom));
}

inline Num operator+(Num a, Num b) { return a.small() && b.small() && sumFits(a.n, b.n) ? Num(a.n + b.n) : addSlowly(a, b); }
inline Num operator-(Num a, Num b) { return a + -b; }

inline Num operator*(Num a, Num b) {
    if (a.d > 0 && b.d > 0 && productFits(a.n, b.n) && productFits(a.d, b.d)) return fraction(a.n * b.n, a.d * b.d);
    if (State s = stateOf(a, b)) return Num::none(s);
    Ratio x = widen(a), y = widen(b);
    // Multiplying is quadratic; this allows two factors of 200,000 digits.
    if (double(x.top.size() + x.bottom.size()) * double(y.top.size() + y.bottom.size()) > 5e8) return Num::none(TooLarge);
    return narrow(multiply(x.top, y.top), multiply(x.bottom, y.bottom));
}

inline Num operator/(Num a, Num b) {
    if (b.d > 0) return a * (b.n == 0 ? Num::none(Undefined) : Num(b.n < 0 ? -b.d : b.d, magnitude(b.n)));
    if (!b.known()) return a * b;
    Ratio y = widen(b);
    return a * narrow(y.bottom, y.top);
}

inline Num floorOf(Num a) {
    if (a.d != 0) return a.d > 1 ? Num(a.n / a.d - (a.n < 0)) : a;
    Ratio x = widen(a);
    int sign = x.top.sign;
    Big whole = divide(x.top, x.bottom);
    whole.sign *= sign;
    return narrow(add(whole, sign < 0 && x.top.sign != 0 ? -1 : 0));
}

inline Num ceilOf(Num a) { return -floorOf(-a); }

// The remainder has the sign of b.
inline Num remainderSlowly(Num a, Num b) {
    if (State s = stateOf(a, b)) return Num::none(s);
    Ratio x = widen(a), y = widen(b);
    if (y.top.sign == 0) return Num::none(Undefined);
    Big rest = multiply(x.top, y.bottom), modulus = multiply(y.top, x.bottom);
    divide(rest, modulus);
    rest.sign *= x.top.sign;
    return narrow(rest.sign == -modulus.sign ? add(rest, modulus) : rest, multiply(x.bottom, y.bottom));
}

inline Num operator%(Num a, Num b) {
    if (!a.small() || !b.small() || b.n <= 0) return remainderSlowly(a, b);
    i64 rest = a.n % b.n;
    return rest < 0 ? rest + b.n : rest;
}

inline int orderSlowly(Num a, Num b) {
    if (crossFits(a, b)) return (a.n * b.d > b.n * a.d) - (a.n * b.d < b.n * a.d);
    Ratio x = widen(a), y = widen(b);
    y.top.sign = -y.top.sign;
    return add(multiply(x.top, y.bottom), multiply(y.top, x.bottom)).sign;
}

// The sign of a - b, or no value.
inline Num order(Num a, Num b) {
    if (a.small() && b.small()) return (a.n > b.n) - (a.n < b.n);
    State s = stateOf(a, b);
    return s ? Num::none(s) : Num(orderSlowly(a, b));
}

inline Num operator<(Num a, Num b) { Num o = order(a, b); return {o.n < 0, o.d}; }
inline Num operator<=(Num a, Num b) { Num o = order(a, b); return {o.n <= 0, o.d}; }
inline Num operator==(Num a, Num b) { Num o = order(a, b); return {o.n == 0, o.d}; }
inline Num operator!=(Num a, Num b) { Num o = order(a, b); return {o.n != 0, o.d}; }
inline Num operator!(Num a) { return {a.n == 0, a.d}; }

inline Num junction(Num a, Num b, i64 decisive) {
    if (a.d == Absent || b.d == Missing) return b;
    return !a.known() || a.n == decisive || b.d == Absent ? a : b;
}

inline Num operator&&(Num a, Num b) { return junction(a, b, 0); }
inline Num operator||(Num a, Num b) { return junction(a, b, 1); }

inline bool isWhole(Num a) { return a.small() || (a.d == 0 && widen(a).bottom.isOne()); }
inline Num absOf(Num a) { return (a < 0).isTrue() ? -a : a; }
inline Num minOf(Num a, Num b) { Num o = order(a, b); return !o.known() ? o : o.n < 0 ? a : b; }
inline Num maxOf(Num a, Num b) { Num o = order(a, b); return !o.known() ? o : o.n > 0 ? a : b; }

inline Num gcdOf(Num a, Num b) {
    if (a.small() && b.small()) return greatestDivisor(a.n, b.n);
    if (State s = stateOf(a, b)) return Num::none(s);
    return isWhole(a) && isWhole(b) ? narrow(greatestDivisor(widen(a).top, widen(b).top)) : Num::none(Undefined);
}

inline Num power(Num a, Num b) {
    if (State s = stateOf(a, b)) return Num::none(s);
    if (!isWhole(b)) return Num::none(Undefined);
    if ((b < 0).isTrue()) return power(1 / a, -b);
    if (!b.small()) return a.small() && magnitude(a.n) <= 1 ? power(a, b % 2 + 2) : Num::none(TooLarge);
    Num result = b.n % 2 ? a : Num(1);
    return b.n < 2 ? result : result * power(a * a, b.n / 2);
}

// An integer as a count, where all that is beyond the size of any file is the same.
inline i64 clamped(Num a) {
    constexpr i64 most = LLONG_MAX / 4;
    return (a < -most).isTrue() ? -most : (most < a).isTrue() ? most : a.n;
}

// The value of digits, with a sign before them or a point among them.
inline Num numberOf(const char* text, i64 length) {
    bool negative = *text == '-';
    i64 value = 0, scale = 1, digits = 0, places = -1;
    for (i64 k = negative; k < length; ++k) {
        if (text[k] == '.') places = length - 1 - k;
        else if (++digits <= 18) value = 10 * value + (text[k] - '0');
    }
    if (digits <= 18) {
        for (; places > 0; --places) scale *= 10;
        return fraction(negative ? -value : value, scale);
    }
    Big top;
    top.sign = negative ? -1 : 1;
    scale = Big::base;
    for (i64 k = length; k-- > negative;) {
        if (text[k] == '.') continue;
        if (scale == Big::base) scale = 1, top.limbs.push_back(0);
        top.limbs.back() += scale * (text[k] - '0');
        scale *= 10;
    }
    return places < 0 ? narrow(top.trim()) : narrow(top.trim()) / power(10, places);
}

inline Num operator""_exact(const char* text, size_t length) { return numberOf(text, i64(length)); }
