package audit

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm/llmtest"
)

func TestReadReply(t *testing.T) {
	for reply, want := range map[string]Verdict{
		"1+2 is 3.\nReason: it adds up\nVerdict: plausible":       Plausible,
		"**Verdict:** Implausible.":                               Suspect,
		"Verdict: not plausible":                                  Suspect,
		"Yes, at first sight.\nVerdict: implausible (it is 4)":    Suspect,
		"```json\n{\"plausible\": false, \"reason\": \"4\"}\n```": Suspect,
		"PLAUSIBLE\nit adds up":                                   Plausible,
		"No, it should be 4.":                                     Suspect,
		"Verdict: plausible or implausible":                       Unknown,
		"Yes.\nVerdict: hard to say":                              Unknown,
		"No idea whether it is plausible.":                        Unknown,
		`{"reason": "plausible"}`:                                 Unknown,
	} {
		if got, _ := readReply(reply); got != want {
			t.Errorf("%q: got %s, want %s", reply, got, want)
		}
	}
}

func audit(t *testing.T, model llm.Model) ([]Verdict, error) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.in": "1 2\n", "a.ans": "3\n", "b.in": "20 20\n", "b.ans": "41\n", "c.in": "1 2\r\n", "c.out": "3\r\n",
		"large.in": strings.Repeat("9", 99), "large.ans": "large\n", "open.in": "5 5\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tests, err := testset.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	var verdicts []Verdict
	err = Run(t.Context(), model, "Print a + b.", tests, Options{MaxTestBytes: 100, Examples: 5}, func(f Finding) error {
		t.Log(f)
		verdicts = append(verdicts, f.Verdict)
		return nil
	})
	return verdicts, err
}

func TestVerdicts(t *testing.T) {
	tight := llmtest.Func(func(r llm.Request) (string, error) {
		if strings.Contains(r.String(), "Another test") || strings.Contains(r.String(), "41") {
			return "", llm.ErrTooLong
		}
		return "Yes.", nil
	})
	for name, tc := range map[string]struct {
		model llm.Model
		want  []Verdict
	}{
		"well":          {llmtest.Replies("Verdict: plausible", "Verdict: implausible", "Yes."), []Verdict{Plausible, Suspect, Plausible, Skipped, Skipped}},
		"badly":         {llmtest.Replies("Paris.", "Verdict: implausible", "```"), []Verdict{Unknown, Suspect, Unknown, Skipped, Skipped}},
		"not at all":    {llmtest.Replies(), []Verdict{Unknown, Unknown, Unknown, Skipped, Skipped}},
		"small context": {tight, []Verdict{Plausible, Skipped, Plausible, Skipped, Skipped}},
	} {
		if got, err := audit(t, tc.model); err != nil || !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	down := errors.New("down")
	if got, err := audit(t, llmtest.Failing(down)); !errors.Is(err, down) || len(got) > 0 {
		t.Errorf("with the server down, got %v, %v", got, err)
	}
}

func TestPromptShowsTheOtherSmallTests(t *testing.T) {
	model := llmtest.Replies()
	if _, err := audit(t, model); err != nil {
		t.Fatal(err)
	}
	examples, reviewed, _ := strings.Cut(model.Requests()[0].Messages[1].Text, "# The test under review")
	if !strings.Contains(examples, "Print a + b.") || !strings.Contains(examples, "20 20") || !strings.Contains(reviewed, "1 2") ||
		strings.Contains(examples, "1 2") || strings.Contains(examples, "999") {
		t.Errorf("examples:\n%s\nunder review:\n%s", examples, reviewed)
	}
}

func TestRealModel(t *testing.T) {
	client, err := llm.New(llm.Config{URL: llmtest.RealURL(t)})
	if err != nil {
		t.Fatal(err)
	}
	verdicts, err := audit(t, client)
	if usage := client.Usage(); err != nil || len(verdicts) != 5 || usage.ReplyTokens == 0 || usage.Estimated {
		t.Errorf("got %v, %v after %v", verdicts, err, usage)
	}
}
