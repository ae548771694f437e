// ---- The judges' protocols ----

inline bool kattis = false;

[[noreturn]] inline void giveUp(const char* why) {
    std::fprintf(stderr, "undecided: %s\n", why);
    std::exit(kattis ? 3 : 2);
}

// The whole grammar, whose name is empty, or a subtask.
struct Group {
    const char* name;
    bool (*validate)();
    std::vector<const Extent*> extents;
};

inline void readInput() {
    char* data = nullptr;
    for (i64 room = 1 << 16;; room *= 2) {
        data = static_cast<char*>(allocate(room + 2, data));
        inputSize += i64(std::fread(data + inputSize, 1, size_t(room - inputSize), stdin));
        if (inputSize < room) break;
    }
    if (std::ferror(stdin)) giveUp("the input cannot be read");
    data[inputSize] = data[inputSize + 1] = 0;
    input = data;
    budget = 30000000 + 64 * inputSize;
}

inline void reportFailure() {
    i64 line = 1, lineStart = 0, at = failure.at < inputSize ? failure.at : inputSize;
    for (i64 k = 0; k < at; ++k)
        if (input[k] == '\n') ++line, lineStart = k + 1;
    std::fprintf(stderr, "%lld:%lld: %s%s; ", line, at - lineStart + 1, failure.kind, failure.what);
    char c = input[at];
    const char* found = at == inputSize ? "the end of the file" : c == '\n' ? "the end of the line" : c == '\r' ? "a carriage return" : c == ' ' ? "a space" : c == '\t' ? "a tab" : nullptr;
    std::fprintf(stderr, "found %s", found ? found : "\"");
    for (i64 k = at; !found && k < inputSize && k < at + 40 && input[k] != ' ' && input[k] != '\n'; ++k)
        std::fprintf(stderr, input[k] > ' ' && input[k] <= '~' ? "%c" : "\\x%02x", static_cast<unsigned char>(input[k]));
    std::fputs(found ? "\n" : "\"\n", stderr);
}

// An open group adds no constraint, unless a subtask has its name.
inline int serve(int argc, char** argv, const char* protocol, const std::vector<Group>& groups,
                 const std::vector<const char*>& openGroups) {
    const char *wanted = "", *overviewLog = nullptr, *constraintsLog = nullptr;
    auto named = [&](const char* name) -> const Group* {
        for (const Group& group : groups)
            if (!std::strcmp(group.name, name)) return &group;
        return nullptr;
    };
    for (int k = 1; k < argc; ++k) {
        const char* arg = argv[k];
        auto takes = [&](const char* flag, const char*& value) {
            size_t n = std::strlen(flag);
            if (std::strncmp(arg, flag, n) || (arg[n] != '=' && (arg[n] || k + 1 == argc))) return false;
            value = arg[n] ? arg + n + 1 : argv[++k];
            return true;
        };
        if (takes("--protocol", protocol) || takes("--group", wanted) || takes("--testOverviewLogFileName", overviewLog) || takes("--constraints_file", constraintsLog)) continue;
        // Judges pass flags that are meant for other validators, each perhaps with a value.
        if (*arg == '-' && !std::strchr(arg, '=') && k + 1 < argc && *argv[k + 1] != '-') ++k;
        else if (!*wanted && named(arg)) wanted = arg;
    }
    kattis = !std::strcmp(protocol, "kattis");
    if (!kattis && std::strcmp(protocol, "testlib")) {
        std::fputs("--protocol is testlib or kattis\n", stderr);
        return 2;
    }
    const Group* group = groups.size() == 1 ? &groups[0] : named(wanted);
    for (const char* name : openGroups)
        if (!group && !std::strcmp(name, wanted)) group = &groups[0];
    if (!group) {
        std::fprintf(stderr, "there is no subtask \"%s\"; there are:", wanted);
        for (size_t k = 1; k < groups.size(); ++k) std::fprintf(stderr, " %s", groups[k].name);
        std::fputs("\n", stderr);
        return 2;
    }
    logging = overviewLog || constraintsLog;
    readInput();
    if (!group->validate()) {
        reportFailure();
        return kattis ? 43 : 3;
    }
    writeLog(overviewLog, printOverview, group->extents);
    writeLog(constraintsLog, printConstraints, group->extents);
    return kattis ? 42 : 0;
}
