package mutate

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

func TestScoreCommandOnAGoLibrary(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs go")
	}
	const library = "package lib\n\nfunc Name(a, b string) string {\n\tif a < b {\n\t\treturn id(a) + id(b)\n\t}\n\treturn b\n}\n\nfunc id[T any](x T) T { return x }\n"
	const test = `package lib

import "testing"

func TestName(t *testing.T) {
	if Name("a", "b") != "ab" || Name("b", "a") != "a" {
		t.Fail()
	}
}
`
	for name, c := range map[string]struct {
		command string
		overlay bool
	}{
		"in a copy": {"go test .", false},
		"in place":  {"test -f ../../outside && go test .", true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			files := map[string]string{"outside": "", "m/go.mod": "module m\n\ngo 1.21\n", "m/lib/lib.go": library, "m/lib/lib_test.go": test}
			for path, text := range files {
				_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o777)
				if err := os.WriteFile(filepath.Join(dir, path), []byte(text), 0o444); err != nil {
					t.Fatal(err)
				}
			}
			t.Chdir(filepath.Join(dir, "m", "lib"))
			var log string
			options := Options{Operators: []mutant.Operator{mutant.Boundary, mutant.Negation, mutant.Arithmetic}}
			s, err := ScoreCommand(t.Context(), "lib.go", c.command, options, func(line string) { log += line })
			if err != nil {
				t.Fatal(err)
			}
			if s.Killed != 1 || s.Unbuilt != 1 || len(s.Survivors) != 1 || s.Survivors[0].After != "if a <= b {" {
				t.Errorf("got %+v", s)
			}
			if strings.Contains(log, "overlay") != c.overlay {
				t.Errorf("the log is %q", log)
			}
			if text, _ := os.ReadFile("lib.go"); string(text) != library {
				t.Errorf("the file is now %q", text)
			}
		})
	}
}
