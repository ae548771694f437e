package runner

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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

// toolchain finds the real program behind a version manager's wrapper, which
// can take longer to start than a test takes to run, and reads the user's home.
func (b *Builder) toolchain(ctx context.Context, l Language) (toolchain, error) {
	if known, ok := b.toolchains.Load(l); ok {
		return known.(toolchain), nil
	}
	command := slices.Clone(b.compilerCommand(l))
	path, err := lookPath(command[0])
	if err != nil {
		return toolchain{}, fmt.Errorf("%s is not installed; name another with --compiler %s=COMMAND", command[0], l)
	}
	command[0] = path
	ask := func(args ...string) []string {
		reply, _ := exec.CommandContext(ctx, path, slices.Concat(command[1:], args)...).Output()
		return strings.FieldsFunc(string(reply), func(r rune) bool { return r == '\n' || r == '\r' })
	}
	var roots []string
	_, overridden := b.Compilers[l]
	switch {
	case l == Python && len(command) == 1:
		const where = "import sys; print(sys.executable); print(sys.prefix); print(getattr(sys, 'base_prefix', sys.prefix))"
		if reply := ask("-c", where); len(reply) == 3 {
			command[0], roots = reply[0], reply[1:]
		}
	case l == Go && !overridden:
		roots = ask("env", "GOROOT")
		command[0] = inBin(roots, "go", path)
	case l == Rust && !overridden:
		roots = ask("--print", "sysroot")
		command[0] = inBin(roots, "rustc", path)
	}
	if ctx.Err() != nil {
		return toolchain{}, ctx.Err()
	}
	resolved, err := filepath.EvalSymlinks(command[0])
	if err != nil {
		return toolchain{}, err
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return toolchain{}, err
	}
	t := toolchain{command, withoutHome(append(roots, resolved, filepath.Dir(filepath.Dir(resolved)))), fmt.Sprint(resolved, info.Size(), info.ModTime().UnixNano())}
	b.toolchains.Store(l, t)
	return t, nil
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
