#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <set>
#include <string>
#include <vector>

using i64 = long long;
using u64 = unsigned long long;

// ---- State that can be undone ----
//
// All state is plain data, changed only through assign(). While another reading
// of the input is still possible, assign() notes the old bytes on a trail.

[[noreturn]] inline void giveUp(const char* why);

inline void* allocate(i64 bytes, void* old = nullptr) {
    void* block = u64(bytes) > size_t(-1) ? nullptr : std::realloc(old, size_t(bytes));
    if (!block) giveUp("out of memory");
    return block;
}

struct Undo {
    char* place;
    i64 bytes;
};

struct ChoicePoint {
    int label;  // where validate() goes on
    i64 retry;  // how: the next alternative, or the longest string to try
    size_t trailSize;
    i64 pos;
    bool spaceDue;
};

inline std::vector<Undo> trail;
inline std::vector<ChoicePoint> choices;
inline bool recording = false;

inline void record(void* place, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(i64)) {
        Undo undo{static_cast<char*>(place) + at, 0};
        std::memcpy(&undo.bytes, undo.place, sizeof(i64));
        trail.push_back(undo);
    }
}

template <class T>
void assign(T& place, T value) {
    static_assert(sizeof(T) % sizeof(i64) == 0, "the trail holds whole words");
    if (recording) record(&place, sizeof(T));
    place = value;
}

// Empties the variables of a pass that begins.
template <class... T>
void clear(T&... place) {
    (assign(place, T()), ...);
}

template <class T>
struct alignas(i64) List {
    T* items = nullptr;
    i64 size = 0, room = 0;

    T& operator[](i64 k) const { return items[k]; }

    void resize(i64 n, T fill) {
        if (n > room) {
            // The trail may point into the old block, which must then stay.
            i64 more = n > 2 * room ? n : 2 * room;
            void* block = allocate(more * i64(sizeof(T)), recording ? nullptr : items);
            if (recording && size > 0) std::memcpy(block, items, size_t(size) * sizeof(T));
            assign(*this, List{static_cast<T*>(block), size, more});
        }
        for (i64 k = size; k < n; ++k) items[k] = fill;
        assign(size, n);
    }

    void push(T item) { resize(size + 1, item); }
};
