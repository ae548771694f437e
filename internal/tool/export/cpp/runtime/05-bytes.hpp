// ---- Sets of bytes, for classes and for looking ahead ----

struct Bytes {
    bool has[256] = {};
    bool atEnd;  // it also holds the end of the file

    // Takes the first and the last byte of each range.
    template <size_t N>
    constexpr Bytes(const char (&ranges)[N], bool end = false) : atEnd(end) {
        for (size_t k = 0; k + 1 < N; k += 2)
            for (int b = static_cast<unsigned char>(ranges[k]); b <= static_cast<unsigned char>(ranges[k + 1]); ++b) has[b] = true;
    }

    bool holds(char c) const { return has[static_cast<unsigned char>(c)]; }
    bool at(i64 p) const { return p < inputSize ? holds(input[p]) : atEnd; }
    bool comesNext() const { return spaceDue && input[pos] == ' ' ? at(pos + 1) : at(pos); }
};
