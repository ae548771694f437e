// ---- Distinct values ----

inline u64 mix(u64 hash, i64 word) {
    hash = (hash ^ u64(word)) * 0x9E3779B97F4A7C15ULL;
    return hash ^ hash >> 29;
}

inline u64 hashed(u64 hash, Num x) {
    if (x.d != 0) return mix(mix(hash, x.n), x.d);
    for (i64 limb : widen(x).top.limbs) hash = mix(hash, limb);
    return hash;
}

inline u64 hashed(u64 hash, Text s) {
    for (i64 k = 0; k < s.size; ++k) hash = mix(hash, s.data[k]);
    return mix(hash, s.size);
}

// Numbers the tuples that it is given, which all have the same types.
struct Table {
    static_assert(sizeof(Num) == sizeof(Text), "a cell holds either");
    List<Num> cells;
    List<u64> slots;  // 32 bits of a row's hash, and its number from 1
    i64 rows = 0;

    template <class T>
    static bool holds(const Num& cell, T value) {
        T stored;
        std::memcpy(static_cast<void*>(&stored), &cell, sizeof stored);
        return (stored == value).isTrue();
    }

    template <class T>
    void store(T value) {
        Num cell;
        std::memcpy(static_cast<void*>(&cell), &value, sizeof cell);
        cells.push(cell);
    }

    void grow() {
        List<u64> larger;
        bool wasRecording = recording;
        recording = false;
        larger.resize(slots.size ? 4 * slots.size : 16, 0);
        recording = wasRecording;
        for (i64 k = 0; k < slots.size; ++k) {
            i64 at = i64(slots[k] >> 32) & (larger.size - 1);
            while (slots[k] && larger[at]) at = (at + 1) & (larger.size - 1);
            if (slots[k]) larger[at] = slots[k];
        }
        if (!recording) std::free(slots.items);
        assign(slots, larger);
    }

    // Returns the slot that holds the tuple, or the empty one where it would go.
    template <class... T>
    u64& slotOf(u64& hash, T... values) const {
        ((hash = hashed(hash, values)), ...);
        hash = mix(hash, 0) >> 32;
        i64 at = i64(hash) & (slots.size - 1);
        for (; slots[at]; at = (at + 1) & (slots.size - 1)) {
            i64 cell = (i64(slots[at] & 0xFFFFFFFF) - 1) * i64(sizeof...(T));
            if (slots[at] >> 32 == hash && (holds(cells[cell++], values) && ...)) break;
        }
        return slots[at];
    }

    // Returns the tuple's number, or -1.
    template <class... T>
    i64 find(T... values) const {
        u64 hash = 0;
        return rows == 0 ? -1 : i64(slotOf(hash, values...) & 0xFFFFFFFF) - 1;
    }

    // Returns the tuple's number, from 0. It is rows if the tuple is new.
    template <class... T>
    i64 number(T... values) {
        if (2 * rows >= slots.size) grow();
        u64 hash = 0, &slot = slotOf(hash, values...);
        if (slot) return i64(slot & 0xFFFFFFFF) - 1;
        (store(values), ...);
        assign(rows, rows + 1);
        assign(slot, hash << 32 | u64(rows));
        return rows - 1;
    }

    template <class... T>
    bool insert(T... values) {
        i64 before = rows;
        return number(values...) == before;
    }
};

struct Distinct {
    Table table;
    Num verdict;  // absent unless it applies

    void start(Num cond) { assign(*this, Distinct{{}, cond.isTrue() ? Num(1) : Num()}); }
    Num holds() const { return verdict; }
    State state() const { return verdict.state(); }

    template <class... T>
    bool admits(T...) { return true; }

    template <class... T>
    bool take(T... values) { return table.insert(values...); }

    template <class... T>
    bool add(const char* what, Num cond, T... values) {
        State s = verdict.known() ? rowState(cond, stateOf(values...)) : Absent;
        return s < Undefined || (s == Known && table.insert(values...)) || broken(what);
    }
};

// The negation of a predicate. Once that has refused a row, the others only have to be in its range.
template <class P>
struct Not {
    P inner;
    i64 refused = 0;

    template <class... T>
    void start(T... args) {
        inner.start(args...);
        assign(refused, i64(0));
    }

    Num holds() const { return refused ? Num(1) : !inner.holds(); }

    template <class... T>
    bool add(const char* what, Num cond, T... values) {
        State s = inner.state() == Absent ? Absent : rowState(cond, stateOf(values...));
        if (s < Undefined) return true;
        if (s != Known || inner.state() != Known || !inner.admits(values...)) return broken(what);
        if (!refused && !inner.take(values...)) assign(refused, i64(1));
        return true;
    }
};
