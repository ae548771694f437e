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

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
)

// Open prepares what a user named as a program: a source file, an executable or a command.
func (b *Builder) Open(ctx context.Context, name string) (*Program, error) {
	p, err := b.open(ctx, name)
	if err == nil && p.language == "" {
		p.io = b.IO
		p.links, err = b.IO.links(name)
	}
	return p, err
}

func (b *Builder) open(ctx context.Context, name string) (*Program, error) {
	language, isSource := LanguageOf(name)
	info, err := os.Stat(name)
	switch {
	case err == nil && !info.IsDir() && isSource:
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		return b.Build(ctx, SourceFile{Name: name, Text: text, Language: language, Dir: filepath.Dir(name), onDisk: b.Confine == nil})
	case b.Confine != nil:
		return nil, fmt.Errorf("%s: only a source file can be confined", name)
	case err == nil && !info.IsDir():
		path, err := filepath.Abs(name)
		if err == nil {
			path, err = lookPath(path)
		}
		if err != nil {
			return nil, fmt.Errorf("%s is not executable, nor C, C++, Python, Go, Java or Rust source; quote a command that runs it, such as \"sh %[1]s\"", name)
		}
		return &Program{Name: name, Args: []string{path}}, nil
	}
	return openCommand(name)
}

func openCommand(line string) (*Program, error) {
	special, builtins := "|&;<>()$`\\\"'*?[#~=\n", []string{"exit", "exec"}
	if runtime.GOOS == "windows" {
		special, builtins = "|&<>%\"", []string{"exit", "echo", "type", "call"}
	}
	byShell := &Program{Name: line, Args: process.Shell(line), origin: origin{shell: true}}
	if strings.ContainsAny(line, special) {
		return byShell, nil
	}
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil, errors.New("the program's name is empty")
	}
	path, err := lookPath(words[0])
	switch {
	case err == nil:
		return &Program{Name: line, Args: append([]string{path}, words[1:]...)}, nil
	case slices.Contains(builtins, words[0]):
		return byShell, nil
	}
	if info, err := os.Stat(line); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder, not a program", line)
	}
	return nil, fmt.Errorf("%s: no such file or command", line)
}
