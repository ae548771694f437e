// ---- Computed values ----

template <class T>
struct Case {
    Num cond;
    T value;
};

// Takes the first case that applies.
template <class T>
bool define(T& place, const char* what, std::initializer_list<Case<T>> cases) {
    for (const Case<T>& c : cases) {
        if (isViolation(c.cond.state()) || (c.cond.isTrue() && isViolation(c.value.state()))) break;
        if (!c.cond.isTrue() || c.value.state() == Missing) continue;
        assign(place, c.value);
        return true;
    }
    return broken(what);
}
