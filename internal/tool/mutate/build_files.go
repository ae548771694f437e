package mutate

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

// Python and Java compile quickly once started, so each mutant is a file of its
// own and one process compiles them all.

func folderOf(m mutant.Mutant) string { return mutant.Marker + strconv.Itoa(m.ID) }

// write saves a file under the temporary folder, and returns its path.
func (s *Subject) write(text string, names ...string) (string, error) {
	path := filepath.Join(s.dir, filepath.Join(names...))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte(text), 0o666)
}

// tool runs a compiler or one of its companions in the temporary folder.
func (s *Subject) tool(ctx context.Context, args ...string) (output string, err error) {
	path, err := exec.LookPath(args[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", err
	}
	cmd := exec.Command(path, args[1:]...)
	cmd.Dir = s.dir
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := process.Run(ctx, cmd); ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil {
		return stderr.String(), fmt.Errorf("%s: %w\n%s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return stdout.String(), nil
}

// endingWith returns a copy of a program with its last arguments replaced.
func endingWith(p *runner.Program, replaced int, args ...string) *runner.Program {
	p = p.WithEnv()
	p.Args = slices.Concat(p.Args[:len(p.Args)-replaced], args)
	return p
}

const listBadPython = `
import glob
for path in glob.glob("*/main.py"):
    try:
        compile(open(path, "rb").read(), path, "exec")
    except (SyntaxError, ValueError):
        print(path)
`

func (s *Subject) buildPython(ctx context.Context, mutants []mutant.Mutant) (map[int]executable, error) {
	built := map[int]executable{}
	for _, m := range mutants {
		path, err := s.write(s.Apply(m), folderOf(m), "main.py")
		if err != nil {
			return nil, err
		}
		built[m.ID] = executable{program: endingWith(s.original, 1, path)}
	}
	bad, err := s.tool(ctx, endingWith(s.original, 1, "-c", listBadPython).Args...)
	for id := range markedIn(bad) {
		delete(built, id)
	}
	return built, err
}

func (s *Subject) buildJava(ctx context.Context, mutants []mutant.Mutant) (map[int]executable, error) {
	// The original runs as "java ... -cp FOLDER CLASS", and its folder holds a
	// copy of the source under the name that javac demands.
	args := s.original.Args
	class := args[len(args)-1]
	class = class[strings.LastIndexByte(class, '.')+1:]
	entries, err := os.ReadDir(args[len(args)-2])
	at := slices.IndexFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".java" })
	if at < 0 {
		return nil, fmt.Errorf("the build of %s is incomplete: %w", s.Path, err)
	}
	file := entries[at].Name()

	built := map[int]executable{}
	for _, m := range mutants {
		if _, err := s.write(s.InPackage(m, folderOf(m)), folderOf(m), file); err != nil {
			return nil, err
		}
		built[m.ID] = executable{program: endingWith(s.original, 2, s.dir, folderOf(m)+"."+class)}
	}
	// After any error javac writes nothing more, so it runs again without the culprits.
	for len(built) > 0 {
		var list strings.Builder
		for _, m := range mutants {
			if _, ok := built[m.ID]; ok {
				fmt.Fprintf(&list, "%s/%s\n", folderOf(m), file)
			}
		}
		if _, err := s.write(list.String(), "files"); err != nil {
			return nil, err
		}
		messages, err := s.tool(ctx, append(s.options.Builder.Compiler(runner.Java),
			"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Duser.language=en", "-nowarn", "-proc:none",
			"-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW", "-d", ".", "@files")...)
		if err == nil {
			break
		}
		before := len(built)
		for id := range errorsIn(messages) {
			delete(built, id)
		}
		if len(built) == before {
			return nil, err
		}
	}
	return built, nil
}
