package runner

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Builder turns source into programs. The zero Builder works, and any Builder
// is safe for concurrent use.
type Builder struct {
	CacheDir  string                // by default $CCFG_CACHE, or else in the user's cache folder
	Compilers map[Language][]string // replaces the command
	Flags     map[Language][]string // replaces the default flags
	Confine   Confine               // applies to builds, and to runs of what they make

	toolchains sync.Map // Language to toolchain
}

// A SourceFile is a program of one file.
type SourceFile struct {
	Name     string // shown in messages
	Text     []byte
	Language Language // by default that of Name
	Dir      string   // where its own headers and modules are; ignored under confinement
	Flags    []string // after the builder's

	onDisk bool // Name is a file that holds Text
}

// A CompileError holds what the compiler wrote.
type CompileError struct{ Name, Output string }

func (e *CompileError) Error() string { return e.Name + " does not build:\n" + e.Output }

// Build compiles a source, unless the same text, headers, compiler and flags are cached.
func (b *Builder) Build(ctx context.Context, source SourceFile) (*Program, error) {
	if source.Language == "" {
		source.Language, _ = LanguageOf(source.Name)
	}
	if source.Language.recipe().extensions == nil {
		return nil, fmt.Errorf("%s is not C, C++, Python, Go, Java or Rust source", source.Name)
	}
	if b.Confine != nil {
		source.Dir = ""
	}
	tools, err := b.toolchain(ctx, source.Language)
	if err != nil {
		return nil, fmt.Errorf("cannot build %s: %w", source.Name, err)
	}
	store, err := openCache(b.CacheDir)
	if err != nil {
		return nil, err
	}
	_, ownFlags := b.Flags[source.Language]
	c := compilation{source, tools, slices.Concat(b.flags(source.Language), source.Flags), ownFlags, b.Confine}
	dir, err := store.get(c.key(), func(dir string) ([]string, error) { return c.compile(ctx, dir) })
	if err != nil {
		return nil, err
	}
	return c.program(dir)
}

type compilation struct {
	SourceFile
	tools    toolchain
	flags    []string
	ownFlags bool
	confine  Confine
}

func (c *compilation) key() string {
	// The same text means another program in another folder, if it names files there.
	var dir string
	if c.Dir != "" && (c.Language == Rust || namesOwnHeader(c.Text)) {
		dir, _ = filepath.Abs(c.Dir)
	}
	settings := fmt.Sprintf("%s %q %q %q %t %t %q", c.Language, c.tools.identity, c.tools.command, c.flags, c.ownFlags, c.confine != nil, dir)
	return digest([]byte(settings), c.Text)
}

func namesOwnHeader(text []byte) bool {
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, []byte("include")) && !bytes.Contains(line, []byte("<")) || bytes.Contains(line, []byte(`include "`)) {
			return true
		}
	}
	return false
}

func (c *compilation) fileName() string {
	if c.Language == Java {
		return publicClass(c.Text) + ".java"
	}
	return "main" + c.Language.recipe().extensions[0]
}

func executableIn(dir string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "program.exe")
	}
	return filepath.Join(dir, "program")
}

const checkPythonSyntax = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')"

// compile builds into dir, and returns the other files that went into the program.
func (c *compilation) compile(ctx context.Context, dir string) (dependencies []string, err error) {
	file := filepath.Join(dir, c.fileName())
	if err := os.WriteFile(file, c.Text, 0o666); err != nil {
		return nil, err
	}
	output, rules := executableIn(dir), filepath.Join(dir, "program.d")
	switch c.Language {
	case Python:
		return nil, c.invoke(ctx, dir, "-c", checkPythonSyntax, file)
	case Java:
		return nil, c.invoke(ctx, dir, slices.Concat(c.flags, []string{"-d", dir, "-cp", dir, file})...)
	case Go:
		return nil, c.invoke(ctx, dir, slices.Concat([]string{"build", "-C", dir, "-o", output}, c.flags, []string{c.fileName()})...)
	case Rust:
		if c.onDisk {
			// Only in place are its modules found.
			file = "./" + c.Name
			if filepath.IsAbs(c.Name) {
				file = c.Name
			}
		}
		err = c.invoke(ctx, dir, slices.Concat(c.flags, []string{"--crate-name=program", "--emit=link=" + output, "--emit=dep-info=" + rules, "--out-dir", dir, file})...)
	default:
		err = c.compileC(ctx, dir, slices.Concat([]string{"-MMD", "-MF", rules, "-o", output, file}, c.flags, []string{"-lm"}, stackFlags()))
	}
	if err != nil {
		return nil, err
	}
	made, _ := os.ReadFile(rules)
	return slices.DeleteFunc(prerequisites(string(made)), func(path string) bool { return filepath.Dir(path) == dir }), nil
}

// compileC links statically where it can, as judges do. That halves the cost of a small run.
func (c *compilation) compileC(ctx context.Context, dir string, args []string) error {
	if c.Dir != "" {
		args = append(args, "-iquote", c.Dir)
	}
	sanitizes := slices.ContainsFunc(c.flags, func(flag string) bool { return strings.HasPrefix(flag, "-fsanitize") })
	if runtime.GOOS == "linux" && !c.ownFlags && !sanitizes {
		err := c.invoke(ctx, dir, append(args, "-static")...)
		if err == nil || !strings.Contains(err.Error(), "cannot find -l") {
			return err
		}
	}
	return c.invoke(ctx, dir, args...)
}

func (c *compilation) invoke(ctx context.Context, dir string, args ...string) error {
	j := job{
		args:    slices.Concat(c.tools.command, args),
		env:     []string{"TMPDIR=" + dir, "CGO_ENABLED=0", "GOFLAGS=", "GOWORK=off", "GOOS=", "GOARCH="},
		limits:  Limits{Time: 5 * time.Minute, Memory: 4 << 30, Output: 1 << 30},
		confine: c.confine,
	}
	if c.confine != nil {
		j.dir, j.access = dir, Access{Dir: dir, Read: c.tools.roots, Language: c.Language, Build: true}
	}
	result, err := j.run(ctx)
	if err != nil || result.Verdict == OK {
		return err
	}
	// The compiler saw a copy; its messages should name the original.
	output := strings.NewReplacer(filepath.Join(dir, c.fileName()), c.Name, "./main.go", c.Name).
		Replace(string(result.Output) + string(result.Stderr))
	if result.Verdict != Crash || output == "" {
		output += result.Summary()
	}
	return &CompileError{c.Name, strings.TrimRight(output, "\n")}
}

// prerequisites reads the first rule of a makefile that a compiler wrote.
func prerequisites(rules string) []string {
	rule, _, _ := strings.Cut(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", `\ `, "\x00", `\#`, "#", "$$", "$").Replace(rules), "\n")
	_, list, _ := strings.Cut(rule, ": ")
	paths := strings.Fields(list)
	for i, path := range paths {
		paths[i] = strings.ReplaceAll(path, "\x00", " ")
	}
	return paths
}

func (c *compilation) program(dir string) (*Program, error) {
	p := &Program{Name: c.Name, Args: []string{executableIn(dir)}, language: c.Language, confine: c.confine, read: []string{dir}}
	switch c.Language {
	case Python:
		file := filepath.Join(dir, c.fileName())
		// A fixed hash seed keeps the order of sets the same from run to run, and
		// NumPy would otherwise reserve a stack for every core.
		p.Env = []string{"PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1", "OPENBLAS_NUM_THREADS=1"}
		if c.onDisk {
			file, _ = filepath.Abs(c.Name)
		} else if c.Dir != "" {
			p.Env = append(p.Env, "PYTHONPATH="+strings.TrimSuffix(c.Dir+string(os.PathListSeparator)+os.Getenv("PYTHONPATH"), string(os.PathListSeparator)))
		}
		p.Args = slices.Concat(c.tools.command, c.flags, []string{file})
		p.read = append(p.read, c.tools.roots...)
	case Java:
		class, err := mainClass(dir, publicClass(c.Text))
		if err != nil {
			return nil, &CompileError{c.Name, err.Error()}
		}
		p.Args = []string{inBin(c.tools.roots, "java", "java"), "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", dir, class}
		p.read = append(p.read, c.tools.roots...)
	}
	return p, nil
}
