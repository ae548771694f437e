// ---- Permutations and graphs ----

enum Shape : i64 { Permutation, Tree, Forest, Connected, Bipartite, Simple, SimpleDirected, Dag };

// Members are numbered by their offset in the range while that takes no more
// room, over the whole run, than a few times the input; after that by a table.
inline i64 offsetsUsed = 0;

struct Structure {
    i64 shape = Permutation, why = Absent;
    Num from, members;
    i64 byOffset = 0, rows = 0;
    Table numbers, pairs;
    // For each member, 0 or minus its size if it is a root, and else 2*(its parent + 1) + whether their colours differ.
    List<i64> links;
    List<i64> arcs;  // both ends of each
    List<u64> seen;  // a bit for each member of a permutation

    void start(Shape kind, Num cond, Num low, Num high) {
        Structure s;
        s.shape = kind;
        s.why = !cond.isTrue() || stateOf(low, high) <= Absent ? Absent : isWhole(low) && isWhole(high) ? Known : Undefined;
        s.from = low;
        s.members = maxOf(high - low + 1, 0);
        s.byOffset = s.members.small() && s.members.n <= 4 * inputSize + 1000000 - offsetsUsed;
        if (s.byOffset) offsetsUsed += s.members.n;
        assign(*this, s);
    }

    // Returns -1 for a value outside the range.
    i64 number(Num value) {
        Num offset = value - from;
        if (!isWhole(offset) || (offset < 0).isTrue() || (members <= offset).isTrue()) return -1;
        i64 k = byOffset ? offset.n : numbers.number(offset);
        if (k >= links.size && shape != Permutation && shape != Simple && shape != SimpleDirected) links.resize(byOffset ? members.n : k + 1, 0);
        return k;
    }

    i64 root(i64 k, i64& colour) const {
        for (; links[k] > 0; k = links[k] / 2 - 1) colour ^= links[k] & 1;
        return k;
    }

    bool addMember(Num value) {
        i64 k = number(value);
        if (k < 0) return false;
        if (k / 64 >= seen.size) seen.resize(k / 64 + 1, 0);
        if (seen[k / 64] >> k % 64 & 1) return false;
        assign(seen[k / 64], seen[k / 64] | 1ULL << k % 64);
        assign(rows, rows + 1);
        return true;
    }

    State state() const { return State(why); }
    bool admits(Num a, Num b) { return number(a) >= 0 && number(b) >= 0; }

    bool take(Num a, Num b) {
        i64 u = number(a), v = number(b), sameColour = 1;
        if (u < 0 || v < 0 || u == v) return u >= 0 && v >= 0 && shape == Connected;
        if (shape == Simple || shape == SimpleDirected) return pairs.insert(shape == Simple && v < u ? Num(v << 31 | u) : Num(u << 31 | v));
        if (shape == Dag) return arcs.push(u), arcs.push(v), true;
        i64 top = root(u, sameColour), child = root(v, sameColour);
        if (top == child) return shape == Connected || (shape == Bipartite && !sameColour);
        i64 size = (links[top] ? links[top] : -1) + (links[child] ? links[child] : -1);
        if (links[child] < links[top]) u = top, top = child, child = u;
        assign(links[top], size);
        assign(links[child], 2 * (top + 1) + sameColour);
        assign(rows, rows + 1);
        return true;
    }

    bool add(const char* what, Num cond, Num a, Num b = 0) {
        State s = why == Absent ? Absent : rowState(cond, stateOf(a, b));
        return s < Undefined || (s == Known && why == Known && (shape == Permutation ? addMember(a) : take(a, b))) || broken(what);
    }

    // Removes the vertices that no arc enters, for as long as there are any.
    bool isAcyclic() const {
        std::vector<i64> entering(size_t(links.size)), firstArc(size_t(links.size), -1), nextArc(size_t(arcs.size)), removed;
        for (i64 k = 0; k < arcs.size; k += 2) {
            nextArc[size_t(k)] = firstArc[size_t(arcs[k])];
            firstArc[size_t(arcs[k])] = k;
            ++entering[size_t(arcs[k + 1])];
        }
        for (i64 v = 0; v < links.size; ++v)
            if (entering[size_t(v)] == 0) removed.push_back(v);
        for (size_t at = 0; at < removed.size(); ++at)
            for (i64 k = firstArc[size_t(removed[at])]; k >= 0; k = nextArc[size_t(k)])
                if (--entering[size_t(arcs[k + 1])] == 0) removed.push_back(arcs[k + 1]);
        return i64(removed.size()) == links.size;
    }

    // Decides what only the end can.
    Num holds() const {
        if (why) return Num::none(State(why));
        if (shape == Permutation) return members == rows;
        if (shape == Tree) return members == rows + 1;
        return shape == Connected ? members <= rows + 1 : Num(shape != Dag || isAcyclic());
    }
};
