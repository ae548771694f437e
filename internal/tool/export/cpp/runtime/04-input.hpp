// ---- The input, failures and backtracking ----

inline const char* input = nullptr;  // all of it, and then a zero byte
inline i64 inputSize = 0, pos = 0;
inline bool spaceDue = false;  // a gap was passed, whose space comes only if the line goes on
inline i64 valueStart = 0;     // of the value read last
inline i64 retry = -1;         // set while a choice point is being resumed
inline i64 budget = 0;         // of steps that are taken back

// The failure that got furthest is the one reported.
struct Failure {
    i64 progress = -1, at = 0;
    const char *kind = "", *what = "";
};
inline Failure failure;

inline bool failWith(i64 progress, i64 at, const char* kind, const char* what) {
    if (progress > failure.progress) failure = {progress, at, kind, what};
    return false;
}

inline bool expected(const char* what) { return failWith(2 * pos, pos, "expected ", what); }
inline bool broken(const char* what) { return failWith(2 * pos + 1, valueStart, "the input breaks ", what); }

#define MUST(...) do { if (!(__VA_ARGS__)) goto fail; } while (false)

inline void spend(i64 steps) {
    if ((budget -= steps) < 0) giveUp("the input can be read in too many ways");
}

inline void pushChoice(int label, i64 how) {
    choices.push_back({label, how, trail.size(), pos, spaceDue});
    recording = true;
}

// Returns to the latest choice point, and gives its label, or 0 if there is none.
inline int backtrack() {
    if (choices.empty()) return 0;
    ChoicePoint choice = choices.back();
    choices.pop_back();
    spend(8 + pos - choice.pos + i64(trail.size() - choice.trailSize) / 4);
    for (; trail.size() > choice.trailSize; trail.pop_back()) std::memcpy(trail.back().place, &trail.back().bytes, sizeof(i64));
    recording = !choices.empty();
    pos = choice.pos;
    spaceDue = choice.spaceDue;
    retry = choice.retry;
    return choice.label;
}

// Returns what the choice point that is being resumed left, or else otherwise.
inline i64 resumed(i64 otherwise) {
    i64 how = retry < 0 ? otherwise : retry;
    retry = -1;
    return how;
}

inline void gap() { spaceDue = spaceDue || (pos > 0 && input[pos - 1] != '\n'); }

inline bool takeSpace() {
    if (!spaceDue) return true;
    if (input[pos] != ' ') return expected("a space");
    spaceDue = false;
    ++pos;
    return true;
}

inline bool newline() {
    if (input[pos] != '\n') return expected("the end of the line");
    spaceDue = false;
    ++pos;
    return true;
}

inline bool standsAt(i64 at, const char* text, i64 length) { return length <= inputSize - at && std::memcmp(input + at, text, size_t(length)) == 0; }

template <size_t N>
bool literal(const char (&text)[N]) {
    if (!takeSpace()) return false;
    if (!standsAt(pos, text, N - 1)) return failWith(2 * pos, pos, "expected the text ", text);
    valueStart = pos;
    pos += N - 1;
    return true;
}

// Input that is not empty ends with a newline, whether or not the rules say so.
inline bool endOfFile() { return (pos == 0 || input[pos - 1] == '\n' || newline()) && (pos == inputSize || expected("the end of the file")); }

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }

// Reads a number in its one spelling, with that many digits after the point.
inline bool readNumber(Num& place, const char* what, i64 leastPlaces = 0, i64 mostPlaces = 0) {
    if (!takeSpace()) return false;
    const char *start = input + pos, *digits = start + (*start == '-'), *end = digits;
    u64 value = 0;
    for (; isDigit(*end); ++end) value = 10 * value + u64(*end - '0');
    if (end == digits || (*digits == '0' && end - digits > 1)) return expected(what);
    i64 places = 0;
    if (mostPlaces > 0 && *end == '.') {
        while (places < mostPlaces && isDigit(end[1 + places])) ++places;
        if (places > 0) end += 1 + places;
    }
    Num number = places == 0 && end - digits <= 18 ? Num(digits == start ? i64(value) : -i64(value)) : numberOf(start, end - start);
    if (places < leastPlaces || (digits != start && number.small() && number.n == 0)) return expected(what);
    valueStart = pos;
    pos += end - start;
    assign(place, number);
    return true;
}

inline bool readDigits(Num& place, const char* what, i64 width) {
    if (!takeSpace()) return false;
    for (i64 k = 0; k < width; ++k)
        if (!isDigit(input[pos + k])) return expected(what);
    assign(place, numberOf(input + pos, width));
    valueStart = pos;
    pos += width;
    return true;
}

// Whether a value is there to be used. Otherwise the instance is skipped, or has failed.
inline bool isViolation(State s) {
    if (s == TooLarge) giveUp("a result has too many digits");
    return s == Undefined;
}

inline bool logging = false;  // which bounds the input reaches
inline bool held = false;     // the last constraint applied and was true

inline bool require(Num test, const char* what) {
    held = test.isTrue();
    return held || (!test.known() && !isViolation(test.state())) || broken(what);
}

inline bool requireIf(Num cond, Num test, const char* what) {
    if (cond.isTrue()) return require(test, what);
    held = false;
    return test.d == Missing || !isViolation(cond.state()) || broken(what);
}

// Whether the layout can be steered by a condition, and by a count or a subscript.
inline bool decides(Num cond, const char* what) { return !isViolation(cond.state()) || expected(what); }
inline bool counts(Num value, const char* what) { return (!isViolation(value.state()) && isWhole(value)) || expected(what); }

// The index of a loop, and how many passes are still to come.
struct Loop : Num {
    i64 left = 0, step = 1, done = 0;
    i64 serial = 0;  // differs each time that a loop starts
    static inline i64 started = 0;

    bool start(Num from, Num to, const char* what, i64 direction = 1) {
        if (!counts(from, what) || !counts(to, what)) return false;
        Loop loop;
        static_cast<Num&>(loop) = direction > 0 ? from : to;
        loop.left = clamped(to - from + 1);
        loop.step = direction;
        loop.serial = ++started;
        assign(*this, loop);
        return true;
    }

    void next() {
        assign<Num>(*this, *this + step);
        assign(left, left - 1);
        assign(done, done + 1);
    }
};

// The values of an index that walks over what has been read.
struct Sweep {
    i64 at = 1, last = 0;

    Sweep(Num from, Num to) {
        if (!stateOf(from, to)) at = clamped(ceilOf(from)), last = clamped(floorOf(to));
    }
    Sweep begin() const { return *this; }
    int end() const { return 0; }
    bool operator!=(int) const { return at <= last; }
    void operator++() { ++at; }
    Num operator*() const { return at; }
};
