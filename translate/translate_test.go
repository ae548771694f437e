package translate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm/llmtest"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

const (
	// plain is a statement that the rules understand, and riddle one that they do not.
	plain  = "Input\nThe only line contains one integer n (1 <= n <= 100).\n\nSample Input\n7\n"
	riddle = "Input\nSomething between one and a century.\n\nSample Input\n7\n"
)

// upTo returns a reply whose grammar is one integer with that bound.
func upTo(bound string) string {
	return "Here it is.\n" + llm.Fence("ccfg", "input:\n    n\n\n1 <= n <= "+bound)
}

func mentions(lines []string, text string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, text) })
}

func TestFaultsGoBackToTheModel(t *testing.T) {
	for _, tc := range []struct{ reply, complaint string }{
		{upTo("m"), "does not compile"},
		{upTo("5"), "rejects sample 1"},
		{"```ccfg\ninput:\n    n\n\nn >= 1\n```", "does not generate"},
		{"```ccfg\ninput:\n", "cut off"},
		{"I would rather not.", "does not compile"},
	} {
		model := llmtest.Replies(tc.reply, upTo("100"))
		result, err := Translate(t.Context(), riddle, Options{Engine: LLM, Model: model, Candidates: 1})
		if err != nil || result.Engine != LLM || !strings.Contains(result.Source, "100") {
			t.Fatalf("%q: got %+v, %v", tc.reply, result, err)
		}
		if messages := model.Requests()[1].Messages; messages[2].Text != tc.reply || !strings.Contains(messages[3].Text, tc.complaint) {
			t.Errorf("%q: the model was told %q", tc.reply, messages[3].Text)
		}
	}
}

func TestRoundsAreBounded(t *testing.T) {
	model := llmtest.Func(func(llm.Request) (string, error) { return upTo("5"), nil })
	draft, err := Translate(t.Context(), riddle, Options{Engine: LLM, Model: model, Candidates: 2, Rounds: 4})
	if !errors.Is(err, ErrNoTranslation) || !strings.Contains(err.Error(), "rejects sample 1") || draft == nil {
		t.Errorf("got %+v, %v", draft, err)
	}
	if asked := model.Requests(); len(asked) != 8 || asked[3].Candidate != 0 || asked[4].Candidate != 1 {
		t.Errorf("%d requests", len(asked))
	}
}

func TestCandidatesThatAgreeWin(t *testing.T) {
	for _, odd := range []string{"99", "101"} {
		for place := range 3 {
			model := llmtest.Replies(slices.Insert([]string{upTo("10^2"), upTo("100")}, place, upTo(odd))...)
			result, err := Translate(t.Context(), riddle, Options{Model: model})
			if err != nil || strings.Contains(result.Source, odd) || !mentions(result.Warnings, "another candidate") {
				t.Errorf("%s in place %d: got %+v, %v", odd, place, result, err)
			}
		}
	}
}

func TestAuto(t *testing.T) {
	for _, tc := range []struct {
		name    string
		model   Model
		engine  Engine
		warning string
	}{
		{"no model", nil, Rules, ""},
		{"agreeing", llmtest.Replies(upTo("100"), upTo("10^2")), Rules, ""},
		{"one against one", llmtest.Replies(upTo("1000")), Rules, "another candidate (llm) allows"},
		{"outvoted", llmtest.Replies(upTo("1000"), upTo("1000"), upTo("1000")), LLM, "another candidate (rules) rejects"},
		{"silent", llmtest.Replies(), Rules, "none of the model's grammars"},
		{"down", llmtest.Failing(errors.New("down")), Rules, "given up on: down"},
	} {
		result, err := Translate(t.Context(), plain, Options{Model: tc.model})
		if err != nil || result.Engine != tc.engine || mentions(result.Warnings, tc.warning) != (tc.warning != "") {
			t.Errorf("%s: got %+v, %v", tc.name, result, err)
		}
	}
}

func TestAModelMayExpressWhatTheRulesCouldNot(t *testing.T) {
	text := strings.Replace(plain, "100).", "100). It is guaranteed that the moon approves of n.", 1)
	model := llmtest.Replies(upTo("100\nn != 100"))
	result, err := Translate(t.Context(), text, Options{Model: model, Candidates: 1})
	if err != nil || result.Engine != LLM {
		t.Errorf("got %+v, %v", result, err)
	}
	if _, draft, _ := strings.Cut(model.Requests()[0].String(), "# A draft"); !strings.Contains(draft, "1 <= n <= 100") || !strings.Contains(draft, "moon") {
		t.Errorf("the draft is shown as %q", draft)
	}

	// Copying the draft without its comment expresses nothing.
	result, err = Translate(t.Context(), text, Options{Engine: LLM, Model: llmtest.Replies(upTo("100"))})
	if err != nil || !mentions(result.Unparsed, "moon") || !strings.Contains(result.Source, "moon") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAModelsDoubtsAreReported(t *testing.T) {
	model := llmtest.Replies(upTo("100 // assumed: a century is 100\n// unparsed: It is lucky."))
	result, err := Translate(t.Context(), riddle, Options{Engine: LLM, Model: model})
	if err != nil || !slices.Equal(result.Unparsed, []string{"It is lucky."}) || !mentions(result.Warnings, "a century is 100") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestFailures(t *testing.T) {
	model, down := llmtest.Replies(upTo("100")), errors.New("down")
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, tc := range []struct {
		ctx  context.Context
		text string
		o    Options
		want error
	}{
		{t.Context(), "It was a dark and stormy night.", Options{Model: model}, ErrNoTranslation},
		{t.Context(), riddle, Options{Engine: Rules, Model: model}, ErrNoTranslation},
		{t.Context(), plain, Options{Samples: []string{"seven\n"}}, ErrNoTranslation},
		{t.Context(), plain, Options{Engine: LLM, Model: llmtest.Replies()}, ErrNoTranslation},
		{t.Context(), plain, Options{Engine: LLM, Model: ModelFunc(func(context.Context, string) (string, error) { return "", down })}, down},
		{interrupted, plain, Options{}, context.Canceled},
	} {
		if _, err := Translate(tc.ctx, tc.text, tc.o); !errors.Is(err, tc.want) {
			t.Errorf("%q: got %v, want %v", tc.text, err, tc.want)
		}
	}
	if len(model.Requests()) > 0 {
		t.Error("the model was asked needlessly")
	}
}

func TestTheCauseOfAFailureHasAPublicType(t *testing.T) {
	failWith := func(reply string) error {
		_, err := Translate(t.Context(), riddle, Options{Engine: LLM, Model: llmtest.Replies(reply), Candidates: 1})
		return err
	}
	err := failWith(upTo("m"))
	if cause, ok := errors.AsType[*ccfg.Error](err); !ok || cause.Diagnostics[0].Line != 4 {
		t.Errorf("got %v", err)
	}
	err = failWith("```ccfg\ninput:\n    n\n\nn >= 1\n```")
	if cause, ok := errors.AsType[*sampler.Error](err); !ok || cause.Line != 2 || !errors.Is(err, sampler.ErrUnbounded) {
		t.Errorf("got %v", err)
	}
}

// judge writes one grammar, and answers each question about an input in turn.
func judge(grammar string, verdicts ...string) *llmtest.Model {
	return llmtest.Func(func(r llm.Request) (string, error) {
		if !strings.Contains(r.String(), "Is the input valid?") {
			return grammar, nil
		}
		return verdicts[min(len(r.Messages)/2-1, len(verdicts)-1)], nil
	})
}

func TestAQuotationSettlesADisagreement(t *testing.T) {
	const (
		text     = "Only a number of one digit will do.\n\n" + plain
		story    = "Quote: \"a number of  one digit\"\n**Verdict:** invalid"
		bounds   = "Quote: 1 <= n <= 100\nVerdict: valid"
		invented = "Quote: n is at most nine\nVerdict: invalid"
		clipped  = "Quote: 1 <= n <= 10\nVerdict: invalid"
	)
	for _, tc := range []struct {
		name       string
		verdicts   []string
		candidates int
		engine     Engine
		warning    string
	}{
		{"one reply beats the rules", []string{story}, 1, LLM, `input "10\n"; the model found it invalid by "a number`},
		{"the rules beat three", []string{bounds}, 3, Rules, "found it valid"},
		{"an invented quotation", []string{invented}, 1, Rules, "another candidate (llm) rejects"},
		{"a clipped number", []string{clipped}, 1, Rules, "another candidate (llm) rejects"},
		{"a second try", []string{invented, story}, 1, LLM, "found it invalid"},
		{"no verdict", []string{"Quote: 1 <= n <= 100"}, 3, LLM, "another candidate (rules) allows"},
	} {
		model := judge(upTo("9"), tc.verdicts...)
		result, err := Translate(t.Context(), text, Options{Model: model, Candidates: tc.candidates})
		if err != nil || result.Engine != tc.engine || !mentions(result.Warnings, tc.warning) {
			t.Errorf("%s: got %+v, %v", tc.name, result, err)
		}
		if asked := len(model.Requests()) - tc.candidates; asked > 2 {
			t.Errorf("%s: %d questions about one input", tc.name, asked)
		}
	}
}

func TestTheModelSeesLaTeXAsItWasWritten(t *testing.T) {
	const text = "\\problemname{Shift}\nCompute $a << b >> c$ for the ``shift'' $x'$.\n" +
		"\\section*{Input}\nOne integer $n$ ($1 \\le n \\le 1\\,000$), 5\\% of the time.\n"
	model := llmtest.Replies(upTo("1000"))
	if _, err := Translate(t.Context(), text, Options{Model: model, Candidates: 1}); err != nil {
		t.Fatal(err)
	}
	if prompt := model.Requests()[0].String(); !strings.Contains(prompt, text) {
		t.Errorf("the prompt ends:\n%s", prompt[strings.Index(prompt, "# The statement"):])
	}
}

func TestASignedZeroInASampleIsForgiven(t *testing.T) {
	const text = "Input\nThe only line contains real numbers x and y (-1 <= x, y <= 1) with 4 digits after the decimal point.\n\n" +
		"Sample Input\n-0.0000 -0.0100\n"
	result, err := Translate(t.Context(), text, Options{})
	if err != nil || !strings.Contains(result.Source, "decimal(x, 4)") || len(result.Warnings) != 1 ||
		!mentions(result.Warnings, "read -0.0000 in a sample as 0.0000") {
		t.Errorf("got %+v, %v", result, err)
	}
}
