// ---- Aggregates ----

// What becomes of a row: Known to add it, Undefined to spoil the aggregate, and else nothing.
inline State rowState(Num cond, State values) {
    if (!cond.isTrue() && !isViolation(cond.state())) return Absent;
    State s = values < cond.state() ? values : cond.state();
    return isViolation(s) ? Undefined : s;
}

inline Num sumOf(Num a, Num b) { return a + b; }

// A sum or a count, which starts at 0, or a minimum, a maximum or a gcd, which starts absent.
struct Fold : Num {
    void start(Num empty) { assign<Num>(*this, empty); }

    void add(Num (*combine)(Num, Num), Num cond, Num value) {
        State s = rowState(cond, value.state());
        if (s == Undefined) assign<Num>(*this, Num::none(s));
        if (s == Known) assign<Num>(*this, combine(d == Absent ? value : Num(n, d), value));
    }
};
