// ---- Ambiguous passes ----

inline Table passEnds;  // never undone

// If nothing later reads what a pass binds, two readings of it that end at one
// place are as good as each other, and only the first needs to be followed.
inline bool endsAnew(const Loop& loop) {
    if (!recording) return true;
    recording = false;
    bool anew = passEnds.insert(Num(loop.serial), Num(loop.done), Num(2 * pos + spaceDue));
    recording = true;
    return anew;
}
