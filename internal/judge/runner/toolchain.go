package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
)

// A toolchain is an installed compiler or interpreter.
type toolchain struct {
	command  []string // the first is a path
	roots    []string // the folders that it reads
	identity string   // changes when it is upgraded
}

// Compiler returns the command and flags that build a language.
func (b *Builder) Compiler(l Language) []string {
	return slices.Concat(b.compilerCommand(l), b.flags(l))
}

func (b *Builder) compilerCommand(l Language) []string {
	if command := b.Compilers[l]; len(command) > 0 {
		return command
	}
	names := l.recipe().compilers
	installed := slices.IndexFunc(names, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	return []string{names[max(installed, 0)]}
}

func (b *Builder) flags(l Language) []string {
	if flags, overridden := b.Flags[l]; overridden {
		return flags
	}
	return l.recipe().flags
}

// toolchain returns the compiler that the user named, or else the first that works.
func (b *Builder) toolchain(ctx context.Context, l Language) (toolchain, error) {
	if known, ok := b.toolchains.Load(l); ok {
		return known.(toolchain), nil
	}
	_, named := b.Compilers[l]
	t, err := findToolchain(ctx, l, b.compilerCommand(l), named)
	for _, name := range l.recipe().compilers {
		if err == nil || named {
			break
		}
		if other, otherErr := findToolchain(ctx, l, []string{name}, false); otherErr == nil {
			t, err = other, nil
		}
	}
	if err != nil || ctx.Err() != nil {
		return toolchain{}, cmp.Or(ctx.Err(), err)
	}
	b.toolchains.Store(l, t)
	return t, nil
}

// wherePython prints a version and three paths, in UTF-8 whatever the console's encoding.
const wherePython = `import sys
lines = [str(sys.version_info[0]), sys.executable, sys.prefix, getattr(sys, 'base_prefix', sys.prefix)]
getattr(sys.stdout, 'buffer', sys.stdout).write('\n'.join(lines).encode('utf-8'))`

// findToolchain finds the real program behind a version manager's wrapper, which
// can take longer to start than a test takes to run, and reads the user's home.
func findToolchain(ctx context.Context, l Language, command []string, named bool) (toolchain, error) {
	name := command[0]
	path, err := lookPath(name)
	if err != nil {
		return toolchain{}, fmt.Errorf("%s is not installed; name another with --compiler %s=COMMAND", name, l)
	}
	command = slices.Concat([]string{path}, command[1:])
	ask := func(args ...string) []string {
		var reply strings.Builder
		cmd := exec.Command(path, args...)
		if cmd.Stdout = &reply; process.Run(ctx, cmd) != nil {
			return nil
		}
		return strings.FieldsFunc(reply.String(), func(r rune) bool { return r == '\n' || r == '\r' })
	}
	var roots []string
	switch {
	case l == Python && len(command) == 1:
		// Windows comes with a python3 that only points to the Microsoft Store.
		if reply := ask("-c", wherePython); len(reply) == 4 && (named || reply[0] != "2") {
			command[0], roots = reply[1], reply[2:]
		} else if !named {
			const remedy = "install that, or name it with --compiler python=COMMAND"
			return toolchain{}, fmt.Errorf("%s is not a working Python 3; %s", path, remedy)
		}
	case l == Go && !named:
		roots = ask("env", "GOROOT")
		command[0] = inBin(roots, "go", path)
	case l == Rust && !named:
		roots = ask("--print", "sysroot")
		command[0] = inBin(roots, "rustc", path)
	}
	resolved, err := filepath.EvalSymlinks(command[0])
	if err != nil {
		return toolchain{}, err
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return toolchain{}, err
	}
	roots = withoutHome(append(roots, resolved, filepath.Dir(filepath.Dir(resolved))))
	return toolchain{command, roots, fmt.Sprint(resolved, info.Size(), info.ModTime().UnixNano())}, nil
}

// inBin returns the named program of the first root that has it.
func inBin(roots []string, name, fallback string) string {
	for _, root := range roots {
		if path, err := exec.LookPath(filepath.Join(root, "bin", name)); err == nil {
			return path
		}
	}
	return fallback
}

// withoutHome keeps a compiler in ~/bin or ./bin from opening the user's files
// to a confined build.
func withoutHome(roots []string) []string {
	home, _ := os.UserHomeDir()
	here, _ := os.Getwd()
	return slices.DeleteFunc(roots, func(root string) bool {
		return slices.ContainsFunc([]string{home, here, filepath.Join(home, ".local"), filepath.Join(home, ".cargo")}, func(private string) bool {
			below, err := filepath.Rel(root, private)
			return err == nil && filepath.IsLocal(below)
		})
	})
}

func lookPath(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
