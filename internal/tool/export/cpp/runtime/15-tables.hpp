// ---- Tables: degree, sorted, and aggregates with by ----

// What every table has: whether it applies, and whether all its rows are defined.
struct Entries {
    i64 why = Absent;

    // Reports whether a row is to be added.
    bool takes(Num cond, State values) {
        State s = why == Absent ? Absent : rowState(cond, values);
        if (s == Undefined) assign(why, i64(Undefined));
        return s == Known && why == Known;
    }

    // A key can be undefined where the table is not only if the filter has left its row out.
    State outcome(State others, State key) const {
        if (others == Missing) return Missing;
        return why == Known && key > Absent && key < Known ? Absent : std::min(key, State(why));
    }
};

template <Num (*combine)(Num, Num)>
struct Groups : Entries {
    Table keys;
    List<Num> values;

    void start(Num cond) { assign(*this, Groups{{cond.isTrue() ? Known : Absent}, {}, {}}); }

    template <class... T>
    void add(Num cond, Num value, T... key) {
        if (!takes(cond, stateOf(value, key...))) return;
        i64 group = keys.number(key...);
        group == values.size ? values.push(value) : assign(values[group], combine(values[group], value));
    }

    template <class... T>
    Num find(State others, T... key) const {
        if (State s = outcome(others, stateOf(key...))) return Num::none(s);
        i64 group = keys.find(key...);
        return group < 0 ? Num() : values[group];
    }
};

// Gives the k-th least value of a list to its k-th least index. It sorts when it is first asked.
template <class Value>
struct Sorted : Entries {
    Table keys, lists;
    List<Value> values, inOrder;  // by row
    List<i64> indices, listOf;

    void start(Num cond) {
        Sorted s;
        s.why = cond.isTrue() ? Known : Absent;
        assign(*this, s);
    }

    template <class... T>
    void add(Num cond, Value value, Num index, T... list) {
        if (!takes(cond, stateOf(value, index, list...)) || !keys.insert(index, list...)) return;
        values.push(value), indices.push(index.n), listOf.push(lists.number(Num(0), list...));
    }

    template <class Less>
    std::vector<i64> orderedBy(Less less) const {
        std::vector<i64> rows;
        for (i64 k = 0; k < values.size; ++k) rows.push_back(k);
        std::sort(rows.begin(), rows.end(), [&](i64 a, i64 b) { return listOf[a] != listOf[b] ? listOf[a] < listOf[b] : less(a, b); });
        return rows;
    }

    template <class... T>
    Value find(State others, T... key) {
        if (State s = outcome(others, stateOf(key...))) return Value::none(s);
        if (inOrder.size != values.size) {
            auto places = orderedBy([&](i64 a, i64 b) { return indices[a] < indices[b]; });
            auto sources = orderedBy([&](i64 a, i64 b) { return (values[a] < values[b]).isTrue(); });
            inOrder.resize(values.size, Value());
            for (size_t k = 0; k < places.size(); ++k) assign(inOrder[places[k]], values[sources[k]]);
        }
        i64 row = keys.find(key...);
        return row < 0 ? Value() : inOrder[row];
    }
};

// Its entries count from 1. Unless ofEach, one entry stands for all the vertices that have no number.
template <bool ofEach>
struct Degrees : Entries {
    Structure graph;  // numbers the vertices, and its links are their degrees

    void start(Num cond, Num low, Num high) {
        graph.start(Connected, cond, low, high);
        assign(why, graph.why);
    }

    void add(Num cond, Num a, Num b) {
        if (!takes(cond, stateOf(a, b))) return;
        i64 u = graph.number(a), v = graph.number(b);
        if (u < 0 || v < 0) return assign(why, i64(Undefined));
        assign(graph.links[u], graph.links[u] + 1);
        assign(graph.links[v], graph.links[v] + 1);
    }

    Num entries() const {
        if (why != Known) return why == Absent ? Num() : Num(1);
        return ofEach ? graph.members : minOf(graph.members, graph.links.size + 1);
    }

    Num find(State, Num entry) const {
        if (why != Known) return Num::none(State(why));
        return entry.n <= graph.links.size ? graph.links[entry.n - 1] : 0;
    }
};
