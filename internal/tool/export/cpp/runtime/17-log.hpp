// ---- Which bounds the input reaches, for testlib's and BAPCtools' logs ----

enum Side { Low, High };

// A number, or the length of a string.
struct alignas(i64) Extent {
    const char *name, *location;
    i64 places;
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

inline void printDecimal(std::FILE* out, Num x) {
    std::fputs((x < 0).isTrue() ? " -" : " ", out);
    x = absOf(x);
    Big whole = widen(floorOf(x)).top;
    std::fprintf(out, "%lld", whole.limb(whole.size() - 1));
    for (size_t k = whole.size(); k-- > 1;) std::fprintf(out, "%09lld", whole.limbs[k - 1]);
    for (const char* point = "."; !isWhole(x); point = "") {
        x = x % 1 * 10;
        std::fprintf(out, "%s%lld", point, floorOf(x).n);
    }
}

// The extents are in the order of their names.
inline void writeLog(const char* path, bool testlib, const std::vector<const Extent*>& extents) {
    if (!path) return;
    bool stream = !std::strcmp(path, "stdout") || !std::strcmp(path, "stderr");
    std::FILE* out = !stream ? std::fopen(path, "w") : path[3] == 'o' ? stdout : stderr;
    if (!out) giveUp("the log of bounds cannot be written");
    bool listed = false, hit[2] = {};
    for (size_t k = 0; k < extents.size(); ++k) {
        const Extent& e = *extents[k];
        Extent::End low = e.end(Low, extents.size()), high = e.end(High, extents.size());
        if (e.latest.known() && (low.limit.known() || high.limit.known())) {
            listed = true, hit[Low] = hit[Low] || low.hit, hit[High] = hit[High] || high.hit;
            if (!testlib) {
                std::fprintf(out, "%s %s %d %d", e.location, e.name, low.hit || !low.limit.known(), high.hit || !high.limit.known());
                for (Num x : {low.seen, high.seen, low.limit.known() ? low.limit : low.seen, high.limit.known() ? high.limit : high.seen}) printDecimal(out, x);
                std::fputs("\n", out);
            }
        }
        if (k + 1 < extents.size() && !std::strcmp(e.name, extents[k + 1]->name)) continue;
        if (listed && testlib) std::fprintf(out, "\"%s\":%s%s\n", e.name, hit[Low] ? " min-value-hit" : "", hit[High] ? " max-value-hit" : "");
        listed = hit[Low] = hit[High] = false;
    }
    if (stream ? std::fflush(out) : std::fclose(out)) giveUp("the log of bounds cannot be written");
}
