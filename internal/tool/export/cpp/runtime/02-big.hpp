// ---- Integers of any size, for the few values that do not fit 64 bits ----

struct Big {
    static constexpr i64 base = 1000000000;
    int sign = 0;
    std::vector<i64> limbs;  // the lowest first, and no leading zero

    Big(i64 v = 0) : sign((v > 0) - (v < 0)) {
        for (; v != 0; v /= base) limbs.push_back(v % base * sign);
    }
    size_t size() const { return limbs.size(); }
    i64 limb(size_t k) const { return k < size() ? limbs[k] : 0; }
    bool isOne() const { return sign > 0 && size() == 1 && limbs[0] == 1; }

    Big& trim() {
        while (size() > 0 && limbs.back() == 0) limbs.pop_back();
        if (size() == 0) sign = 0;
        return *this;
    }

    bool fits(i64& v) const {
        if (size() > 3 || limb(2) > 9) return false;
        u64 magnitude = (u64(limb(2)) * base + u64(limb(1))) * base + u64(limb(0));
        if (magnitude > u64(LLONG_MAX)) return false;
        v = i64(magnitude) * sign;
        return true;
    }
};

inline int compareMagnitudes(const Big& a, const Big& b) {
    for (size_t k = a.size() > b.size() ? a.size() : b.size(); k-- > 0;)
        if (a.limb(k) != b.limb(k)) return a.limb(k) < b.limb(k) ? -1 : 1;
    return 0;
}

inline Big add(const Big& a, const Big& b) {
    if (compareMagnitudes(a, b) < 0) return add(b, a);
    Big sum = a;
    sum.limbs.push_back(0);
    i64 carry = 0;
    for (size_t k = 0; k < sum.size(); ++k) {
        i64 limb = sum.limbs[k] + b.limb(k) * a.sign * b.sign + carry;
        carry = (limb >= Big::base) - (limb < 0);
        sum.limbs[k] = limb - carry * Big::base;
    }
    return sum.trim();
}

inline Big multiply(const Big& a, const Big& b) {
    Big product;
    product.sign = a.sign * b.sign;
    product.limbs.resize(a.size() + b.size());
    for (size_t i = 0; i < a.size(); ++i) {
        i64 carry = 0;
        for (size_t j = 0; j < b.size(); ++j) {
            carry += product.limbs[i + j] + a.limbs[i] * b.limbs[j];
            product.limbs[i + j] = carry % Big::base;
            carry /= Big::base;
        }
        product.limbs[i + b.size()] = carry;
    }
    return product.trim();
}

// Divides the magnitudes: returns the quotient, and leaves the remainder in a.
inline Big divide(Big& a, const Big& b) {
    Big quotient, rest;
    quotient.sign = 1;
    quotient.limbs.resize(a.size());
    size_t n = b.size();
    auto top = [n](const Big& x) { return (double(x.limb(n)) * Big::base + double(x.limb(n - 1))) * Big::base + double(x.limb(n - 2)); };
    for (size_t k = a.size(); k-- > 0;) {
        rest.limbs.insert(rest.limbs.begin(), a.limbs[k]);
        rest.sign = 1;
        // The estimate is never too high, and at most a few too low.
        i64 digit = i64(top(rest) / top(b)) - 2;
        if (digit < 0) digit = 0;
        rest = add(rest.trim(), multiply(b, Big(-digit * b.sign)));
        for (; compareMagnitudes(rest, b) >= 0; ++digit) rest = add(rest, multiply(b, Big(-b.sign)));
        quotient.limbs[k] = digit;
    }
    a = rest;
    return quotient.trim();
}

inline Big greatestDivisor(Big a, Big b) {
    while (b.sign != 0) {
        divide(a, b);
        a.limbs.swap(b.limbs);
        a.sign = 1;
        b.sign = b.size() > 0;
    }
    a.sign = a.size() > 0;
    return a;
}
