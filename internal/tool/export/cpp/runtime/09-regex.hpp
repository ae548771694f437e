// ---- Regular expressions, as automata that run in linear time ----

struct Regex {
    enum Op { Fail, Match, Split, Assert, Range };
    enum Context { BeginLine = 1, EndLine = 2, BeginText = 4, EndText = 8, Boundary = 16, NoBoundary = 32 };

    // Split goes to next and to low. Assert needs the contexts in low. Range reads a character in low..high.
    struct Step {
        Op op;
        int next, low, high;
    };

    int start;
    std::vector<Step> steps;
    bool looksAhead;
    mutable std::vector<i64> seen = {};
    mutable std::vector<int> stack = {}, ready = {};
    mutable i64 round = 0;

    // Reads UTF-8, in which a stray byte is U+FFFD.
    static int decode(Text s, i64& at) {
        auto byte = [&](i64 k) { return k < s.size ? static_cast<unsigned char>(s.data[k]) : 0; };
        int lead = byte(at++), more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1, c = lead & (0x3F >> more);
        if (lead < 0x80) return lead;
        for (int k = 0; k < more; ++k) c = c >= 0 && (byte(at + k) & 0xC0) == 0x80 ? c << 6 | (byte(at + k) & 0x3F) : -1;
        if (lead < 0xC2 || lead > 0xF4 || c < (more == 1 ? 0x80 : more == 2 ? 0x800 : 0x10000) || c > 0x10FFFF || c >> 11 == 0x1B) return 0xFFFD;
        at += more;
        return c;
    }

    static bool isWord(int c) { return c == '_' || (c >= '0' && c <= '9') || (c > 0 && (c | 32) >= 'a' && (c | 32) <= 'z'); }

    // Fills ready with the steps that read, between two characters or -1 for an end. Returns whether it can match there.
    bool close(const std::vector<int>& from, int before, int after) const {
        int context = (before < 0 ? BeginLine | BeginText : 0) | (after < 0 ? EndLine | EndText : 0) | (isWord(before) != isWord(after) ? Boundary : NoBoundary);
        bool matched = false;
        ++round;
        ready.clear();
        for (stack = from; !stack.empty();) {
            int at = stack.back();
            stack.pop_back();
            if (seen[size_t(at)] == round) continue;
            seen[size_t(at)] = round;
            const Step& step = steps[size_t(at)];
            matched = matched || step.op == Match;
            if (step.op == Range) ready.push_back(at);
            if (step.op == Split) stack.push_back(step.low);
            if (step.op == Split || (step.op == Assert && (step.low & ~context) == 0)) stack.push_back(step.next);
        }
        return matched;
    }

    State prefixes(Text s) const {
        seen.resize(steps.size());
        spans.clear();
        std::vector<int> threads{start};
        int before = -1;
        for (i64 at = 0; !threads.empty();) {
            if (close(threads, before, -1)) addSpan(0, {at, at});
            if (at == s.size || s.data[at] == '\n') break;
            int c = decode(s, at);
            if (looksAhead) close(threads, before, c);
            threads.clear();
            for (int k : ready)
                if (const Step& step = steps[size_t(k)]; c >= step.low && c <= step.high) threads.push_back(step.next);
            before = c;
        }
        return Known;
    }
};
