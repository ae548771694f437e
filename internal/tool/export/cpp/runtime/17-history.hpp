// ---- Sets, and arrays that change from line to line ----

// Returns the first condition that holds, their number if none does, or -1 if one before it is undefined.
inline i64 firstTrue(std::initializer_list<Num> conds) {
    i64 k = 0;
    for (; k < i64(conds.size()) && !conds.begin()[k].isTrue(); ++k)
        if (isViolation(conds.begin()[k].state())) return -1;
    return k;
}

// Each key has the list of its changes, in the order of their lines.
struct History {
    struct Change {
        i64 line;
        Num value;  // in a set, 1 for a member; in an array, the bytes of a Num or a Text
    };
    Table keys;
    List<List<Change>> changes;  // by the number of the key
    List<i64> inserted;          // the keys since the set was last emptied
    i64 emptied = 0, members = 0;

    template <class... T>
    i64 number(T... key) {
        i64 k = keys.number(key...);
        if (k == changes.size) changes.push({});
        return k;
    }

    // Returns the last change to a key up to a line, if there is one.
    const Change* upTo(i64 key, i64 line) const {
        if (key < 0) return nullptr;
        i64 low = 0, high = changes[key].size;
        while (low < high) {
            i64 middle = (low + high) / 2;
            if (changes[key][middle].line <= line) low = middle + 1;
            else high = middle;
        }
        return low > 0 ? &changes[key][low - 1] : nullptr;
    }

    bool isMember(i64 key, i64 line) const {
        const Change* last = upTo(key, line);
        return last && last->value.isTrue();
    }

    // The size of a line is known if there is such a line.
    template <class... T>
    Num has(Num size, Num line, T... key) {
        if (State s = stateOf(size, key...)) return Num::none(s);
        return isMember(keys.find(key...), line.n);
    }

    template <class V, class... T>
    V element(Num size, Num line, V value, T... subscripts) {
        if (State s = stateOf(size, value)) return V::none(s);
        if (const Change* last = upTo(keys.find(subscripts...), line.n)) std::memcpy(static_cast<void*>(&value), &last->value, sizeof value);
        return value;
    }

    void setMember(i64 key, i64 line, bool wanted) {
        if (isMember(key, line) == wanted) return;
        changes[key].push({line, Num(wanted)});
        assign(members, members + (wanted ? 1 : -1));
        if (wanted) inserted.push(key);
    }

    template <class... T>
    bool include(const char* what, Num line, bool wanted, T... key) {
        State s = stateOf(key...);
        if (s == Known) setMember(number(key...), line.n, wanted);
        return s == Known || s == Absent || broken(what);
    }

    void eraseAll(Num line) {
        for (i64 k = emptied; k < inserted.size; ++k) setMember(inserted[k], line.n, false);
        assign(emptied, inserted.size);
    }

    template <class V, class... T>
    bool store(const char* what, Num line, V value, T... subscripts) {
        if (value.state() != Known && value.state() != Absent) return broken(what);
        Change change{line.n, Num()};
        std::memcpy(static_cast<void*>(&change.value), &value, sizeof value);
        i64 key = number(subscripts...);
        changes[key].push(change);
        return true;
    }
};
