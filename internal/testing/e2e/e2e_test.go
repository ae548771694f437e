//go:build unix

// Package e2e tests the command as its users meet it: installed, through the
// manual's examples, and against the judges' own tools.
package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

// scratch holds the command, and the cache of the programs that it builds.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "ccfg-e2e-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a leftover fails no test
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", filepath.Join(scratch, "bin", "ccfg"), "../../../cmd/ccfg").CombinedOutput()
})

// A shell runs commands in a folder of its own, with ccfg on its PATH and no model.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func newShell(t *testing.T) *shell {
	t.Helper()
	testenv.Program(t, "bash")
	if output, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return &shell{t, t.TempDir(), append(os.Environ(),
		"PATH="+filepath.Join(scratch, "bin")+":"+os.Getenv("PATH"),
		"CCFG_CACHE="+filepath.Join(scratch, "cache"),
		"TMPDIR="+t.TempDir(),
		"CCFG_LLM_URL=",
	)}
}

func (s *shell) needs(programs ...string) {
	s.t.Helper()
	for _, program := range programs {
		testenv.Program(s.t, program)
	}
}

// try returns what a script prints, and its status.
func (s *shell) try(script string) (string, int) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "bash", "-e", "-c", script)
	cmd.Dir, cmd.Env = s.dir, s.env
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		s.t.Fatal(err)
	}
	return colour.ReplaceAllString(string(output), ""), cmd.ProcessState.ExitCode()
}

// colour matches the escape codes that bt prints wherever CI is set.
var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// run requires a script to succeed, and to print each of the texts.
func (s *shell) run(script string, prints ...string) string {
	s.t.Helper()
	output, status := s.try(script)
	if status != 0 {
		s.t.Fatalf("$ %s\n%s\nexit status %d", script, output, status)
	}
	for _, text := range prints {
		if !strings.Contains(output, text) {
			s.t.Fatalf("$ %s\n%s\ndoes not print %q", script, output, text)
		}
	}
	return output
}

func (s *shell) write(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		s.t.Fatal(err)
	}
}
