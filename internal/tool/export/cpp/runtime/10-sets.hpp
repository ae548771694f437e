// ---- Membership and tuples ----

template <class T>
Num isAmong(T x, std::initializer_list<T> set) {
    State worst = Known;
    bool found = false;
    for (T member : set) {
        Num same = x == member;
        if (same.state() < worst) worst = same.state();
        found = found || same.isTrue();
    }
    return worst ? Num::none(worst) : Num(found);
}

// Unlike &&, it has no value if any part has none.
template <class... T>
Num allOf(T... parts) {
    State worst = stateOf(parts...);
    return worst ? Num::none(worst) : Num((parts.isTrue() && ...));
}
