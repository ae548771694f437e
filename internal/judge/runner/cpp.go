package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// standards are tried in turn, unless the user gave flags. GCC 8 and 9 know only the second name of C++20.
var standards = []string{"-std=gnu++20", "-std=gnu++2a", "-std=gnu++17", "-std=gnu++14"}

var sanitizerFlags = []string{"-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"}

// everything is GCC's header of all standard headers, which most contest programs include.
const everything = "bits/stdc++.h"

// compileC builds as judges do. Where the compiler lacks something for that, it tries again without.
func (c *compilation) compileC(ctx context.Context, dir string, args []string) error {
	args = slices.Concat(args, c.flags, []string{"-lm"}, stackFlags())
	if c.Dir != "" {
		args = append(args, "-iquote", c.Dir)
	}
	if slices.ContainsFunc(c.flags, func(flag string) bool { return strings.HasPrefix(flag, "-fsanitize=") }) {
		args = slices.Insert(args, 0, "-g") // so that a trace has lines
	} else if !c.ownFlags && runtime.GOOS != "darwin" {
		// That halves the cost of a small run, and on Windows needs no DLL on the PATH.
		args = append(args, "-static")
	}
	for {
		err := c.invoke(ctx, dir, args...)
		failure, failed := errors.AsType[*CompileError](err)
		if !failed {
			return err
		}
		standard := slices.IndexFunc(standards, func(flag string) bool { return slices.Contains(args, flag) })
		hasOlder := !c.ownFlags && 0 <= standard && standard+1 < len(standards)
		standsIn := args[len(args)-1] == dir // for GCC's header
		switch says := func(text string) bool { return strings.Contains(failure.Output, text) }; {
		case !c.ownFlags && slices.Contains(args, "-static") && (says("cannot find -l") || says("find library -l")):
			args = slices.DeleteFunc(args, func(arg string) bool { return arg == "-static" })
		case hasOlder && refuses(failure.Output, standards[standard]):
			args[slices.Index(args, standards[standard])] = standards[standard+1]
		case c.Language == CPP && missingHeader(failure.Output) == everything && !standsIn:
			if err := writeEverything(dir); err != nil {
				return err
			}
			args = append(args, "-idirafter", dir)
		default:
			failure.Output += c.hint(failure.Output, standsIn)
			return failure
		}
	}
}

// refuses tells a flag that the compiler does not know from one that it only suggests.
func refuses(messages, flag string) bool {
	line, _, _ := strings.Cut(messages, "\n")
	unknown := strings.Contains(line, "unrecognized") || strings.Contains(line, "invalid value")
	return unknown && strings.Contains(line, flag)
}

// In the words of GCC, and of clang.
var notFound = lazy.Regexp(`error: (?:(\S+): No such file|'(\S+)' file not found)`)

func missingHeader(messages string) string {
	if match := notFound().FindStringSubmatch(messages); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// hint says what to install, if the compiler may be the cause.
func (c *compilation) hint(messages string, lacksEverything bool) string {
	const remedy = "On macOS, run \"brew install gcc\" and pass its name, as in --compiler cpp=g++-15"
	folder, _, _ := strings.Cut(missingHeader(messages), "/")
	switch {
	case c.Language != CPP:
	case folder == "bits" || folder == "ext" || folder == "tr2":
		return "\nhint: that header belongs to GCC's library, so install GCC. " + remedy
	case lacksEverything:
		return "\nhint: if the program needs GCC's own library, as for __gcd, install GCC. " + remedy
	case refuses(messages, "-std="):
		return "\nhint: the compiler is too old for that standard; install GCC 10 or later, or change --compiler-flags"
	}
	return ""
}

// standardHeaders are those that a contest program may use, up to C++20.
const standardHeaders = `algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono
	cinttypes climits clocale cmath compare complex concepts csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib
	cstring ctime cwchar cwctype deque exception forward_list fstream functional future initializer_list iomanip ios
	iosfwd iostream istream iterator limits list locale map memory mutex new numbers numeric optional ostream queue
	random ranges ratio regex set span sstream stack stdexcept streambuf string string_view thread tuple type_traits
	typeindex typeinfo unordered_map unordered_set utility valarray variant vector`

// writeEverything stands in for GCC's header, where the compiler has another library.
func writeEverything(dir string) error {
	var text strings.Builder
	for header := range strings.FieldsSeq(standardHeaders) {
		fmt.Fprintf(&text, "#if __has_include(<%s>)\n#include <%[1]s>\n#endif\n", header)
	}
	path := filepath.Join(dir, filepath.FromSlash(everything))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text.String()), 0o666)
}
