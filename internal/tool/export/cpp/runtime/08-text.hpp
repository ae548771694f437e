// ---- Strings ----

// A piece of the input or of a literal. A negative size is a State.
struct alignas(i64) Text {
    const char* data = nullptr;
    i64 size = Absent;

    static Text none(State why) { return {nullptr, why}; }
    State state() const { return size < 0 ? State(size) : Known; }
    Num length() const { return size < 0 ? Num::none(state()) : Num(size); }

    Text get(Num k, State outOfRange) const {
        if (State s = stateOf(*this, k)) return none(s);
        return k.small() && k.n >= 1 && k.n <= size ? Text{data + k.n - 1, 1} : none(outOfRange);
    }

    Text operator[](Num k) const { return get(k, Missing); }
    Text at(Num k) const { return get(k, Undefined); }
};

inline Text operator""_text(const char* data, size_t size) { return {data, i64(size)}; }

inline Num order(Text a, Text b) {
    if (State s = stateOf(a, b)) return Num::none(s);
    if (a.size == 1 && b.size == 1 && *a.data == *b.data) return 0;
    int sign = std::memcmp(a.data, b.data, size_t(a.size < b.size ? a.size : b.size));
    return sign != 0 ? order(sign, 0) : order(a.size, b.size);
}

inline Num operator<(Text a, Text b) { return order(a, b) < 0; }
inline Num operator<=(Text a, Text b) { return order(a, b) <= 0; }
inline Num operator==(Text a, Text b) { return order(a, b) == 0; }
inline Num operator!=(Text a, Text b) { return order(a, b) != 0; }

inline Num isPalindrome(Text s) {
    for (i64 k = 0; 2 * k < s.size; ++k)
        if (s.data[k] != s.data[s.size - 1 - k]) return 0;
    return 0 <= s.length();
}

inline Num isBalanced(Text s) {
    std::vector<char> due;
    for (i64 k = 0; k < s.size; ++k) {
        char c = s.data[k];
        if (c == '(' || c == '[' || c == '{') due.push_back(c == '(' ? ')' : char(c + 2));
        if (c != ')' && c != ']' && c != '}') continue;
        if (due.empty() || due.back() != c) return 0;
        due.pop_back();
    }
    return due.empty() ? 0 <= s.length() : Num(0);
}

// The lengths of the prefixes of a string that are in a set, ascending. Each
// kind of set has a member prefixes() that finds them.
struct Span {
    i64 least, most;
};
inline std::vector<Span> spans;

inline void addSpan(size_t from, Span s) {
    if (s.least > s.most) return;
    if (spans.size() > from && s.least <= spans.back().most + 1) spans.back().most = s.most;
    else spans.push_back(s);
}

struct Class {
    const Bytes& chars;
    Num least, most;
};

struct Classes {
    std::initializer_list<Class> classes;

    State prefixes(Text s) const {
        State worst = Known;
        spans.assign(1, Span{0, 0});
        for (const Class& c : classes) {
            State own = stateOf(c.least, c.most);
            if (!own && !(isWhole(c.least) && isWhole(c.most))) own = Undefined;
            if (own < worst) worst = own;
            if (worst) continue;
            i64 least = clamped(maxOf(c.least, 0)), most = clamped(c.most), runEnd = -1;
            size_t starts = spans.size();
            for (size_t k = 0; k < starts; ++k) {
                for (i64 start = spans[k].least; start <= spans[k].most; ++start) {
                    if (runEnd < start) runEnd = start;
                    while (runEnd < s.size && runEnd - start < most && c.chars.holds(s.data[runEnd])) ++runEnd;
                    addSpan(starts, {start + least, runEnd < start + most ? runEnd : start + most});
                }
            }
            spans.erase(spans.begin(), spans.begin() + i64(starts));
        }
        return worst;
    }
};

struct Words {
    std::initializer_list<Text> words;  // ascending

    State prefixes(Text s) const {
        spans.clear();
        for (Text word : words)
            if (word.size <= s.size && std::memcmp(s.data, word.data, size_t(word.size)) == 0) spans.push_back({word.size, word.size});
        return Known;
    }
};

constexpr i64 unlimited = LLONG_MAX / 4;

template <class Set>
Num matches(Text s, const Set& set) {
    Num counted = Num::none(set.prefixes(s.state() ? ""_text : s));
    if (counted.d < 0 || s.state()) return Num::none(stateOf(s, counted.d < 0 ? counted : Num(0)));
    return !spans.empty() && spans.back().most == s.size;
}

// Reads the longest string of a set that has not been tried and ends before one
// of after. An empty one takes no space with it, and comes before one of afterEmpty.
template <class Set>
bool readText(Text& place, const char* what, const Set& set, int label, const Bytes& after, const Bytes& afterEmpty) {
    i64 start = pos + spaceDue, longest = resumed(inputSize), chosen = -1;
    if (spaceDue && input[pos] != ' ') start = pos, longest = 0;
    if (set.prefixes({input + start, longest < inputSize - start ? longest : inputSize - start})) return expected(what);
    if (!spans.empty()) spend(spans.back().most / 16);
    for (size_t k = spans.size(); k-- > 0;) {
        for (i64 length = spans[k].most; length >= spans[k].least; --length) {
            if (length > 0 ? !after.at(start + length) : !afterEmpty.comesNext()) continue;
            if (chosen >= 0) {
                pushChoice(label, length);
                k = 0;
                break;
            }
            chosen = length;
        }
    }
    if (chosen < 0) return failWith(2 * (start + (spans.empty() ? 0 : spans.back().most)), start, "expected ", what);
    if (chosen > 0) pos = start + chosen, spaceDue = false;
    valueStart = start;
    assign(place, Text{input + start, chosen});
    return true;
}
