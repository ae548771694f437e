package translator

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

//go:embed prompt.md
var instructions string

// A prompt shows only the start of the first few samples. All are checked whole.
const (
	shownSamples     = 3
	shownSampleBytes = 600
)

// byModel returns n candidates, or fewer and the error that ended the asking.
func (p *problem) byModel(ctx context.Context, model llm.Model, draft *candidate, n, rounds int) ([]*candidate, error) {
	var candidates []*candidate
	for i := range n {
		c, err := p.converse(ctx, model, llm.Prompt(instructions, p.question(draft), i), rounds)
		if err != nil {
			return candidates, err
		}
		inheritUnparsed(ctx, c, draft)
		candidates = append(candidates, c)
	}
	return candidates, nil
}

// inheritUnparsed keeps a model from dropping the draft's doubts without resolving
// them: a grammar that allows all that the draft allows has expressed nothing more.
func inheritUnparsed(ctx context.Context, c, draft *candidate) {
	if c.fault != nil || draft.fault != nil || len(draft.Unparsed) == 0 {
		return
	}
	if _, reason := firstRejection(ctx, c, probes(ctx, draft)...); reason != "" {
		return
	}
	for _, sentence := range draft.Unparsed {
		if !slices.Contains(c.Unparsed, sentence) {
			c.Unparsed = append(c.Unparsed, sentence)
		}
		if !strings.Contains(c.Source, sentence) {
			c.Source += "// unparsed: " + llm.OneLine(sentence) + "\n"
		}
	}
}

// converse asks for a grammar, and sends back its fault until it passes.
func (p *problem) converse(ctx context.Context, model llm.Model, request llm.Request, rounds int) (*candidate, error) {
	var last *candidate
	for range rounds {
		reply, err := model.Ask(ctx, request)
		if errors.Is(err, llm.ErrNoAnswer) {
			if last == nil {
				last = &candidate{fault: err}
			}
			break
		}
		if err != nil {
			return nil, err
		}
		if last = p.read(ctx, reply); last.fault == nil {
			break
		}
		request = request.FollowUp(reply, p.complaint(last.fault))
	}
	return last, nil
}

func (p *problem) read(ctx context.Context, reply string) *candidate {
	source, err := llm.Code(reply, "ccfg")
	if err != nil {
		return &candidate{fault: err}
	}
	c := p.verify(ctx, source, LLM)
	c.Engine = LLM
	if c.Grammar == nil {
		c.Source = "" // it may be anything, so it is no draft
	}
	for line := range strings.Lines(c.Source) {
		if _, sentence, ok := strings.Cut(line, "// unparsed:"); ok {
			c.Unparsed = append(c.Unparsed, llm.OneLine(sentence))
		} else if _, guess, ok := strings.Cut(line, "// assumed:"); ok {
			c.Warnings = append(c.Warnings, "the model assumed: "+llm.OneLine(guess))
		}
	}
	c.Warnings = append(c.Warnings, "a model wrote this grammar; compare its bounds with the statement")
	return c
}

func (p *problem) question(draft *candidate) string {
	var b strings.Builder
	b.WriteString(p.showStatement())
	for i := range min(len(p.samples), shownSamples) {
		b.WriteString("\n" + p.showSample(i))
	}
	if draft.Source != "" {
		b.WriteString("\n# A draft\n\nA simple parser wrote this. It may be wrong or incomplete.\n\n" +
			llm.Fence("ccfg", draft.Source))
		doubts := slices.Concat(draft.Unparsed, draft.Warnings)
		if draft.fault != nil {
			doubts = append(doubts, draft.fault.Error())
		}
		if len(doubts) > 0 {
			b.WriteString("\nWhat it left out or got wrong:\n" + llm.Fence("", strings.Join(doubts, "\n")))
		}
	}
	b.WriteString("\nWrite the grammar of this statement's input.\n")
	return b.String()
}

func (p *problem) complaint(fault error) string {
	text := "That failed the check:\n\n" + llm.Fence("", fault.Error())
	if rejected, ok := errors.AsType[*sampleError](fault); ok {
		text += "\n" + p.showSample(rejected.index)
	}
	return text + "\nGive the whole corrected grammar in one code block marked ccfg.\n"
}

func (p *problem) showStatement() string {
	return "# The statement\n\n" + llm.Fence("", p.statement.Text)
}

func (p *problem) showSample(i int) string {
	title, sample := "Sample", p.samples[i]
	if len(sample) > shownSampleBytes {
		title, sample = "The start of sample", sample[:shownSampleBytes]
	}
	return fmt.Sprintf("%s %d, a valid input:\n%s", title, i+1, llm.Fence("", sample))
}
