package hunt

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm/llmtest"
)

var source = runner.SourceFile{Name: "sol.py", Text: []byte("print(1)\n"), Language: runner.Python}

func TestOnlyNewProgramsThatBuildAreKept(t *testing.T) {
	testenv.Program(t, "python3")
	model := llmtest.Replies(
		"The bug is here:\n```\nprint(1)\n```\nFixed:\n```py\nprint(2)\n```",
		"```python\n\nprint(2)  \r\n```",
		"print(1)",
		"It looks right to me.",
		"```python\nprint(",
		"",
	)
	variants, err := Ask(t.Context(), model, "Print two.", source, 6, 1)
	if err != nil {
		t.Fatal(err)
	}
	programs, err := Build(t.Context(), &runner.Builder{CacheDir: t.TempDir()}, variants, "", 2)
	if err != nil || len(programs) != 1 || programs[0].Name != "variant-01.py" {
		t.Errorf("built %v, %v", programs, err)
	}
	var got []string
	for _, v := range variants {
		got = append(got, v.Dropped)
	}
	want := []string{"", "the same as variant-01.py", "the same as the program", "it does not build", llm.ErrCutOff.Error(), llm.ErrEmpty.Error()}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for k, request := range model.Requests() {
		if prompt := request.String(); request.Candidate != k || !strings.Contains(prompt, "Print two.") || !strings.Contains(prompt, "print(1)") {
			t.Errorf("request %d is %+v", k, request)
		}
	}
}

func TestABrokenModelEndsTheHunt(t *testing.T) {
	refused := errors.New("401")
	if _, err := Ask(t.Context(), llmtest.Failing(refused), "", source, 3, 1); !errors.Is(err, refused) {
		t.Errorf("got %v", err)
	}
}
