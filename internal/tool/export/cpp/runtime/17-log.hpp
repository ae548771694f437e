// ---- Which bounds the input reaches, for testlib's and BAPCtools' logs ----

enum Side { Low, High };

// A number, or the length of a string.
struct alignas(i64) Extent {
    const char *name, *location;
    i64 places;
    const char* constants[2];  // the bounds of every value: a number, "?", or "" for the one that was checked
    Num latest = {};
    struct alignas(i64) End {
        Num seen, limit, gap = 0;
        i64 hit = 0;
        const Extent* beyond = nullptr;  // was compared with this variable, and is at least gap further out
    } ends[2] = {};

    static Num further(Side side, Num a, Num b) { return !a.known() ? b : side == Low ? minOf(a, b) : maxOf(a, b); }
    Num unit() const { return places ? power(10, -places) : Num(1); }

    void see(Num value) {
        assign(latest, value);
        for (Side side : {Low, High}) assign(ends[side].seen, further(side, ends[side].seen, value));
    }

    void bound(Side side, Num value, Num limit, bool strict) {
        if (strict || !limit.small()) {
            Num outward = side == Low ? -unit() : unit(), steps = limit / outward;
            limit = (floorOf(steps) - (strict && isWhole(steps))) * outward;
        }
        assign(ends[side].limit, further(side, ends[side].limit, limit));
        if ((value == limit).isTrue()) assign(ends[side].hit, 1LL);
    }

    void boundMagnitude(Num size, Num limit, bool strict) {
        if (!(absOf(latest) == size).isTrue()) return;
        bound(Low, latest, -limit, strict);
        bound(High, latest, limit, strict);
    }

    void boundBy(Side side, const Extent& other, bool strict) {
        End changed = ends[side];
        changed.beyond = &other;
        if (strict) changed.gap = unit();
        assign(ends[side], changed);
    }

    // Follows a missing bound through at most hops other variables.
    End end(Side side, size_t hops) const {
        End own = ends[side];
        if (own.limit.known() || !own.beyond || hops == 0) return own;
        Num outer = own.beyond->end(side, hops - 1).limit;
        own.limit = side == Low ? outer + own.gap : outer - own.gap;
        own.hit = (own.seen == own.limit).isTrue();
        return own;
    }
};

inline std::string decimal(Num x) {
    std::string text = (x < 0).isTrue() ? "-" : "";
    x = absOf(x);
    Big whole = widen(floorOf(x)).top;
    text += std::to_string(whole.limb(whole.size() - 1));
    for (size_t k = whole.size(); k-- > 1;) text += std::to_string(1000000000 + whole.limbs[k - 1]).substr(1);
    for (const char* point = "."; !isWhole(x); point = "") {
        x = x % 1 * 10;
        text += point + std::to_string(floorOf(x).n);
    }
    return text;
}

// In the order of their names.
using Extents = std::vector<const Extent*>;

// Variables that share a name share their lines.
inline void printOverview(std::FILE* out, const Extents& extents) {
    std::string hits, constants, variables;
    for (size_t k = 0; k < extents.size();) {
        const char* name = extents[k]->name;
        std::string quoted = std::string("\"") + name + "\"", hit[2], constant[2];
        bool read = false, bounded = false;
        for (; k < extents.size() && !std::strcmp(name, extents[k]->name); ++k) {
            const Extent& e = *extents[k];
            Extent::End ends[2] = {e.end(Low, extents.size()), e.end(High, extents.size())};
            read = read || e.latest.known();
            if (!e.latest.known() || (!ends[Low].limit.known() && !ends[High].limit.known())) continue;
            bounded = true;
            for (Side side : {Low, High}) {
                if (ends[side].hit) hit[side] = side == Low ? " min-value-hit" : " max-value-hit";
                std::string own = e.constants[side];
                if (own.empty()) own = ends[side].limit.known() ? decimal(ends[side].limit) : "?";
                constant[side] = constant[side].empty() || constant[side] == own ? own : "?";
            }
        }
        if (read) variables += "variable " + quoted + "\n";
        if (bounded) hits += quoted + ":" + hit[Low] + hit[High] + "\n";
        if (bounded && (constant[Low] != "?" || constant[High] != "?"))
            constants += "constant-bounds " + quoted + ": " + constant[Low] + " " + constant[High] + "\n";
    }
    std::fputs((hits + constants + variables).c_str(), out);
}

inline void printConstraints(std::FILE* out, const Extents& extents) {
    for (const Extent* e : extents) {
        Extent::End low = e->end(Low, extents.size()), high = e->end(High, extents.size());
        bool hasLow = low.limit.known(), hasHigh = high.limit.known();
        if (!e->latest.known() || (!hasLow && !hasHigh)) continue;
        std::fprintf(out, "%s %s %d %d", e->location, e->name, low.hit || !hasLow, high.hit || !hasHigh);
        for (Num x : {low.seen, high.seen, hasLow ? low.limit : low.seen, hasHigh ? high.limit : high.seen})
            std::fprintf(out, " %s", decimal(x).c_str());
        std::fputs("\n", out);
    }
}

inline void writeLog(const char* path, void (*print)(std::FILE*, const Extents&), const Extents& extents) {
    if (!path) return;
    bool stream = !std::strcmp(path, "stdout") || !std::strcmp(path, "stderr");
    std::FILE* out = !stream ? std::fopen(path, "w") : path[3] == 'o' ? stdout : stderr;
    if (!out) giveUp("the log of bounds cannot be written");
    print(out, extents);
    if (stream ? std::fflush(out) : std::fclose(out)) giveUp("the log of bounds cannot be written");
}
