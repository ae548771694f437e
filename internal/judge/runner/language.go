package runner

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A Language is one that the runner can build. Its value is its name in flags.
type Language string

// The languages. A Program that is an executable or a command has none.
const (
	C      Language = "c"
	CPP    Language = "cpp"
	Python Language = "python"
	Go     Language = "go"
	Java   Language = "java"
	Rust   Language = "rust"
)

type recipe struct {
	extensions []string
	compilers  []string // the first that is installed, and works, is used
	flags      []string
}

func (l Language) recipe() recipe {
	switch l {
	case C:
		return recipe{[]string{".c"}, []string{"gcc", "cc", "clang"}, []string{"-O2", "-DONLINE_JUDGE"}}
	case CPP:
		return recipe{
			[]string{".cpp", ".cc", ".cxx", ".c++", ".C"},
			[]string{"g++", "c++", "clang++"},
			[]string{"-O2", standards[0], "-DONLINE_JUDGE"},
		}
	case Python:
		return recipe{[]string{".py", ".py3"}, []string{"python3", "python", "py", "pypy3"}, nil}
	case Go:
		return recipe{[]string{".go"}, []string{"go"}, nil}
	case Java:
		return recipe{[]string{".java"}, []string{"javac"}, []string{"-encoding", "UTF-8"}}
	case Rust:
		return recipe{[]string{".rs"}, []string{"rustc"}, []string{"-O", "--edition=2021"}}
	}
	return recipe{}
}

// LanguageOf tells a source file's language from its extension.
func LanguageOf(path string) (Language, bool) {
	for _, extension := range []string{filepath.Ext(path), strings.ToLower(filepath.Ext(path))} {
		for _, l := range []Language{C, CPP, Python, Go, Java, Rust} {
			if slices.Contains(l.recipe().extensions, extension) {
				return l, true
			}
		}
	}
	return "", false
}

// UnmarshalText reads a language's name, or one of its extensions.
func (l *Language) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	if *l = Language(name); l.recipe().extensions != nil {
		return nil
	}
	var known bool
	if *l, known = LanguageOf("." + name); !known {
		return fmt.Errorf("unknown language %q; use c, cpp, python, go, java or rust", text)
	}
	return nil
}

// stackFlags give the main thread its stack on systems where the linker decides that.
func stackFlags() []string {
	switch runtime.GOOS {
	case "darwin":
		return []string{"-Wl,-stack_size,0x10000000"}
	case "windows":
		return []string{"-Wl,--stack,268435456"}
	}
	return nil
}
