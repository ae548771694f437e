// ---- Alternatives, and loops whose count is not printed ----

// Whether fixed text comes next, and then perhaps a space or the end of the line.
template <size_t N>
bool sees(const char (&text)[N], bool wholeWord) {
    i64 at = pos + spaceDue, end = at + i64(N) - 1;
    return standsAt(at, text, N - 1) && (!wholeWord || end == inputSize || input[end] == ' ' || input[end] == '\n');
}

// Returns the first alternative that may fit and has not been tried, or -1. It
// leaves a choice point only if another may fit too.
inline i64 choose(int label, const char* what, std::initializer_list<bool> fits) {
    i64 chosen = -1;
    for (i64 k = resumed(0); k < i64(fits.size()); ++k) {
        if (!fits.begin()[k]) continue;
        if (chosen >= 0) {
            pushChoice(label, k);
            break;
        }
        chosen = k;
    }
    if (chosen < 0) failWith(2 * (pos + spaceDue), pos + spaceDue, "expected ", what);
    return chosen;
}

struct OpenLoop : Loop {
    i64 least = 0, began = 0;

    bool start(Num from, Num to, const char* what) {
        if (!counts(from, what) || !Loop::start(1, to, what)) return false;
        assign(least, clamped(from));
        return least <= left || least <= 0 || expected(what);
    }

    // Whether to take another pass. If the loop may also end here, that is tried second.
    bool goesOn(int label, bool passFits, bool endFits) {
        if (resumed(0) == 1) return false;
        if (done < least) return true;
        if (left <= 0 || (!passFits && endFits)) return false;
        if (endFits) pushChoice(label, 1);
        return true;
    }

    // An empty pass that is not needed changes nothing, and could be taken for ever.
    void begin() { assign(began, pos); }
    bool wasWorthIt() const { return done < least || pos > began; }
};
