// ---- Arrays ----

// Elements from any subscript on. A matrix is an Array of Arrays.
template <class T>
struct Array {
    List<T> up, down;  // from origin upwards, and below it
    i64 origin = 0, why = Absent;

    static Array none(State s) {
        Array a;
        a.why = s;
        return a;
    }
    State state() const { return State(why); }
    Num first() const { return why || up.size == 0 ? Num::none(Missing) : Num(origin - down.size); }
    Num last() const { return why || up.size == 0 ? Num::none(Missing) : Num(origin + up.size - 1); }

    const T* find(Num k) const {
        if (why || !k.small() || !sumFits(k.n, -origin)) return nullptr;
        i64 at = k.n - origin;
        const T* cell = at >= up.size || -at > down.size ? nullptr : at >= 0 ? &up[at] : &down[-at - 1];
        return cell && cell->state() != Missing ? cell : nullptr;
    }

    T get(Num k, State outOfRange) const {
        if (const T* cell = find(k)) return *cell;
        State s = stateOf(*this, k);
        return T::none(s ? s : outOfRange);
    }

    // Out of range, a[i] skips the instance and a.at(k) is a violation.
    T operator[](Num k) const { return get(k, Missing); }
    T at(Num k) const { return get(k, Undefined); }
    Num has(Num k) const { return find(k) != nullptr; }

    void reserve() {
        if (why) assign<i64>(why, Known);
    }

    // Returns the element to be written, and makes it exist.
    T& place(Num k) {
        reserve();
        if (up.size == 0) assign(origin, k.n);
        i64 at = k.small() && sumFits(k.n, -origin) ? k.n - origin : LLONG_MAX;
        List<T>& side = at >= 0 ? up : down;
        if (at < 0) at = -at - 1;
        if (at - side.size > 50000000) giveUp("the subscripts of an array are too large or too far apart");
        if (at >= side.size) side.resize(at + 1, T::none(Missing));
        if (side[at].state() == Missing) assign(side[at], T());
        return side[at];
    }
};
