// ---- The variables of recursive rules, and of passes that are looked at again ----

using Frames = List<i64>;

template <class... T>
constexpr i64 wordsOf = i64((sizeof(T) + ... + 0) / sizeof(i64));

// Writes variables over a frame that starts at a word.
template <class... T>
void storeFrame(Frames& frames, i64 at, const T&... variables) {
    if (recording) record(&frames[at], size_t(wordsOf<T...>) * sizeof(i64));
    ((std::memcpy(&frames[at], &variables, sizeof(T)), at += wordsOf<T>), ...);
}

template <class T>
void loadVariable(const Frames& frames, i64& at, T& variable) {
    if (recording) record(&variable, sizeof(T));
    std::memcpy(static_cast<void*>(&variable), &frames[at], sizeof(T));
    at += wordsOf<T>;
}

template <class... T>
void loadFrame(const Frames& frames, i64 at, T&... variables) {
    (loadVariable(frames, at, variables), ...);
}

template <class... T>
void pushFrame(Frames& frames, const T&... variables) {
    i64 at = frames.size;
    frames.resize(at + wordsOf<T...>, 0);
    storeFrame(frames, at, variables...);
}

template <class... T>
void popFrame(Frames& frames, T&... variables) {
    i64 at = frames.size - wordsOf<T...>;
    loadFrame(frames, at, variables...);
    // A later push writes here, and a choice point may still need these words.
    if (recording) record(&frames[at], size_t(wordsOf<T...>) * sizeof(i64));
    assign(frames.size, at);
}

template <class... T>
i64 frameSize(const T&...) {
    return wordsOf<T...>;
}

inline Frames callStack;
inline i64 caller = 0;
