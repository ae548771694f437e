// ---- Intervals and polygons ----

struct Pair {
    Num x, y;

    bool operator<(const Pair& b) const { return ((x == b.x).isTrue() ? y < b.y : x < b.x).isTrue(); }
};

// 1 if the way from a through b to c bends left, -1 if right, and 0 if they are on a line.
inline int turn(Pair a, Pair b, Pair c) {
    Num left = (b.x - a.x) * (c.y - a.y), right = (b.y - a.y) * (c.x - a.x);
    return (right < left).isTrue() - (left < right).isTrue();
}

// A predicate that keeps its rows, and decides at the end.
template <bool (*decide)(const List<Pair>&)>
struct Figure {
    List<Pair> rows;
    i64 applies = 0;

    void start(Num cond) { assign(*this, Figure{{}, cond.isTrue()}); }
    Num holds() const { return applies ? Num(decide(rows)) : Num(); }

    bool add(const char* what, Num cond, Num x, Num y) {
        State s = applies ? rowState(cond, stateOf(x, y)) : Absent;
        if (s == Known) rows.push({x, y});
        return s != Undefined || broken(what);
    }
};

inline std::vector<i64> ascending(const List<Pair>& rows) {
    std::vector<i64> places;
    for (i64 k = 0; k < rows.size; ++k) places.push_back(k);
    std::sort(places.begin(), places.end(), [&](i64 a, i64 b) { return rows[a] < rows[b]; });
    return places;
}

inline bool areDisjoint(const List<Pair>& rows) {
    Num end;
    for (i64 k : ascending(rows)) {
        if ((rows[k].y < rows[k].x || rows[k].x <= end).isTrue()) return false;
        end = rows[k].y;
    }
    return true;
}

// It turns left at each corner, and goes round once: only one corner is below both its neighbours.
inline bool isConvex(const List<Pair>& p) {
    i64 n = p.size, lowest = 0;
    for (i64 k = 0; k < n; ++k) {
        Pair before = p[(k + n - 1) % n], after = p[(k + 1) % n];
        if (turn(before, p[k], after) <= 0) return false;
        lowest += p[k] < before && p[k] < after;
    }
    return lowest == 1;
}

// The sweep of Shamos and Hoey. A line passes over the corners in ascending order, and keeps the edges that it cuts
// from the lowest up. An edge that touches a corner is found there, and two that cross are neighbours before they do.
inline bool isPolygon(const List<Pair>& p) {
    using Edge = std::pair<i64, i64>;  // its corners, ascending; a corner by itself is twice the same
    auto side = [&](Edge e, i64 k) { return turn(p[e.first], p[e.second], p[k]); };
    auto below = [&](Edge e, Edge f) {
        if (e.first == f.first) return side(e, f.second) > 0;
        return p[e.first] < p[f.first] ? side(e, f.first) > 0 : side(f, e.first) < 0;
    };
    auto cross = [&](Edge e, Edge f) { return side(e, f.first) * side(e, f.second) < 0 && side(f, e.first) * side(f, e.second) < 0; };
    std::set<Edge, decltype(below)> cut(below);
    auto meetsLower = [&](auto at) { return at != cut.begin() && at != cut.end() && cross(*std::prev(at), *at); };
    i64 n = p.size, last = -1;
    for (i64 k : ascending(p)) {
        if (last >= 0 && !(p[last] < p[k])) return false;
        last = k;
        auto at = cut.lower_bound({k, k});
        while (at != cut.end() && side(*at, k) == 0) {
            if (at->second != k) return false;
            at = cut.erase(at);
        }
        if (meetsLower(at)) return false;
        for (i64 other : {(k + n - 1) % n, (k + 1) % n}) {
            if (!(p[k] < p[other])) continue;
            auto added = cut.insert({k, other});
            if (!added.second || meetsLower(added.first) || meetsLower(std::next(added.first))) return false;
        }
    }
    return n >= 3;
}

using Disjoint = Figure<areDisjoint>;
using Convex = Figure<isConvex>;
using Polygon = Figure<isPolygon>;
