package runner

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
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
	// Sanitize makes C and C++ stop at a bad access, an overflow or other undefined behaviour.
	Sanitize bool
	// IO is set for solutions. Without it a program is the jury's, and runs in the current folder.
	IO *IO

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
	if err := b.IO.check(); err != nil {
		return nil, err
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
	if b.Sanitize && (source.Language == C || source.Language == CPP) {
		c.flags = append(c.flags, sanitizerFlags...)
	}
	dir, err := store.get(c.key(), func(dir string) ([]string, error) { return c.compile(ctx, dir) })
	if err != nil {
		return nil, err
	}
	p, err := c.program(dir)
	if err == nil && b.IO != nil {
		p.io, p.dataFiles = b.IO, b.IO.dataFiles(source)
	}
	return p, err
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
	for _, variable := range searchVariables {
		settings += " " + strconv.Quote(os.Getenv(variable))
	}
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
		// Not -MMD, which takes a library on the user's search path for the system's.
		err = c.compileC(ctx, dir, []string{"-MD", "-MF", rules, "-o", output, file})
		if err == nil && c.confine == nil {
			dependencies = c.unlisted()
		}
	}
	if err != nil {
		return nil, err
	}
	made, _ := os.ReadFile(rules)
	dependencies = slices.DeleteFunc(append(dependencies, prerequisites(string(made))...), func(path string) bool {
		return strings.HasPrefix(filepath.Clean(path), dir+string(filepath.Separator))
	})
	slices.Sort(dependencies)
	return slices.Compact(dependencies), nil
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

func (c *compilation) program(dir string) (*Program, error) {
	p := &Program{Name: c.Name, Args: []string{executableIn(dir)}}
	p.language, p.source, p.copyPath = c.Language, c.Text, filepath.Join(dir, c.fileName())
	p.file = c.SourceFile
	p.confine, p.read = c.confine, []string{dir}
	// The program may run in another folder.
	p.Env = searchPath("LD_LIBRARY_PATH")
	switch c.Language {
	case Python:
		// A fixed hash seed keeps the order of sets the same from run to run, and
		// NumPy would otherwise reserve a stack for every core.
		p.Env = append(p.Env, "PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1", "OPENBLAS_NUM_THREADS=1")
		file, modules := p.copyPath, []string{c.Dir}
		if c.onDisk {
			file, modules = absolute(c.Name), nil
		}
		if c.confine == nil {
			p.Env = append(p.Env, searchPath("PYTHONPATH", modules...)...)
		}
		p.Args = slices.Concat(c.tools.command, c.flags, []string{file})
		for i, arg := range p.Args {
			if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() {
				p.Args[i] = absolute(arg)
			}
		}
		p.read = append(p.read, c.tools.roots...)
	case Java:
		class, err := mainClass(dir, publicClass(c.Text))
		if err != nil {
			return nil, &CompileError{c.Name, err.Error()}
		}
		p.Args = slices.Concat([]string{inBin(c.tools.roots, "java", "java")}, javaOptions, []string{"-cp", dir, class})
		p.read = append(p.read, c.tools.roots...)
	}
	return p, nil
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// searchPath returns the setting of a list of folders, with more in front and each by its
// full path. It returns none if that would change nothing.
func searchPath(variable string, first ...string) []string {
	var folders []string
	for _, folder := range slices.Concat(first, foldersIn(variable)) {
		if folder != "" {
			folders = append(folders, absolute(folder))
		}
	}
	if list := strings.Join(folders, string(os.PathListSeparator)); list != os.Getenv(variable) {
		return []string{variable + "=" + list}
	}
	return nil
}
