package ccfg_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

const array = `input:
    n
    a_1 ... a_n
1 <= n <= 100
subtask small:
    n <= 5
subtask one:
    n = 1
`

func TestEveryWayOfLoadingGivesOneGrammar(t *testing.T) {
	saved := "\ufeff" + strings.ReplaceAll(array, "\n", "\r\n")
	path := filepath.Join(t.TempDir(), "a.ccfg")
	if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	fromFS, err := ccfg.LoadFS(fstest.MapFS{"a.ccfg": {Data: []byte(saved)}}, "a.ccfg")
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range []*ccfg.Grammar{ccfg.MustLoad(path), fromFS} {
		if got, want := g.String(), ccfg.MustCompile(array).String(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	if _, err := ccfg.Load(path + "x"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestErrorsAreData(t *testing.T) {
	for text, want := range map[string]string{"\x00\x01\x02": "binary", "": "no rule", "input:\n  n\nm = 1": "unknown name m", "input:\n  (": ""} {
		g, err := ccfg.Read("a.ccfg", strings.NewReader(text))
		data, ok := errors.AsType[*ccfg.Error](err)
		if g != nil || !ok || data.Diagnostics[0].File != "a.ccfg" || !strings.Contains(data.Diagnostics[0].Message, want) {
			t.Errorf("%q gives %v", text, err)
		}
		if _, ok := errors.AsType[diag.List](err); !ok {
			t.Errorf("the command would not see the position in %v", err)
		}
	}
}

func TestOptionsLeaveTheGrammarAlone(t *testing.T) {
	g := ccfg.MustCompile(array)
	before := g.String()
	chosen := g
	for _, step := range []func() (*ccfg.Grammar, error){
		func() (*ccfg.Grammar, error) { return chosen.Subtask("one") },
		func() (*ccfg.Grammar, error) { return chosen.Where("a_i >= 0") },
		func() (*ccfg.Grammar, error) { return chosen.Subtask("small") },
	} {
		var err error
		if chosen, err = step(); err != nil {
			t.Fatal(err)
		}
	}
	added, ok := strings.CutPrefix(chosen.String(), before)
	if !ok || strings.TrimSpace(added) != "n <= 5\na_i >= 0" || g.String() != before {
		t.Errorf("got\n%s", chosen)
	}
	if got := chosen.Subtasks(); !slices.Equal(got, []string{"small", "one"}) {
		t.Errorf("subtasks %q", got)
	}
}
