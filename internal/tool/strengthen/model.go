package strengthen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

const (
	maxProposals = 10 // in one reply
	maxUndrawn   = 10 // before any input is drawn from a proposal
	// drawsPerProposal is one round of the plan, from tiny inputs to the largest.
	drawsPerProposal = 70
)

// Consult asks a model for inputs that kill the survivors: about the whole
// program, and then about each function that still has some. Each topic is
// asked again until a round kills nothing. Tests are saved after each round.
func (j *Job) Consult(ctx context.Context, model llm.Model) error {
	if err := j.consultOn(ctx, model, topic{}); err != nil {
		return err
	}
	var asked []topic
	for _, m := range j.Result.Survivors {
		if t := (topic{m.Function, j.Subject.Function(m)}); t.source != "" && !slices.Contains(asked, t) {
			asked = append(asked, t)
			if err := j.consultOn(ctx, model, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// A topic is a function, or if empty the whole program.
type topic struct{ name, source string }

func (t topic) String() string {
	if t.source == "" {
		return "the whole program"
	}
	return "function " + t.name
}

func (j *Job) consultOn(ctx context.Context, model llm.Model, t topic) error {
	var feedback []string
	// A round whose proposals could not even run gets one chance to mend them.
	mayRetry := true
	for round := 1; ; round++ {
		targets := slices.DeleteFunc(slices.Clone(j.Result.Survivors), func(m mutant.Mutant) bool {
			return t.source != "" && j.Subject.Function(m) != t.source
		})
		if len(targets) == 0 {
			return nil
		}
		reply, err := model.Ask(ctx, llm.Prompt(instructions, j.question(ctx, t, targets, feedback), 0))
		if errors.Is(err, llm.ErrNoAnswer) {
			j.logf("%s, round %d: %v", t, round, err)
			return nil
		} else if err != nil {
			return err
		}
		h, runsBefore, aliveBefore := j.newHunt(), j.Runs, len(j.Result.Survivors)
		if feedback, err = h.tryReply(ctx, reply); err == nil {
			err = h.keep(ctx)
		}
		if err != nil {
			return err
		}
		ran, killed := j.Runs-runsBefore, aliveBefore-len(h.alive)
		j.logf("%s, round %d: valid new inputs %d, mutants killed %d", t, round, ran, killed)
		if killed == 0 {
			if ran > 0 || !mayRetry {
				return nil
			}
			mayRetry = false
		}
	}
}

// tryReply tries each proposal, and returns what to tell the model about them.
func (h *hunt) tryReply(ctx context.Context, reply string) (feedback []string, err error) {
	blocks, _ := llm.Blocks(reply) // the whole blocks of a reply that is cut off still count
	if len(blocks) == 0 {
		feedback = append(feedback, "The last reply held no code block.\n")
		blocks = []llm.Block{{Text: reply}}
	}
	for _, block := range blocks[:min(len(blocks), maxProposals)] {
		if len(h.alive) == 0 {
			break
		}
		kills, rejection, err := h.tryProposal(ctx, block)
		if err != nil {
			return nil, err
		}
		outcome := fmt.Sprintf("killed %d", kills)
		if rejection != nil {
			outcome = "was rejected: " + llm.OneLine(rejection.Error())
		}
		feedback = append(feedback, "This proposal "+outcome+"\n"+llm.Fence("", clip(block.Text, feedbackBytes)))
	}
	return feedback, nil
}

// tryProposal reads a block as an input, or else as constraints: small models
// label their blocks carelessly.
func (h *hunt) tryProposal(ctx context.Context, block llm.Block) (kills int, rejection, err error) {
	if block.Language != "where" {
		input, err := match.Fix(ctx, h.Grammar.Program(), []byte(block.Text))
		if err == nil {
			kills, err = h.try(ctx, input, Proposed)
		}
		if !isRejection(err) {
			return kills, nil, err
		}
		rejection = err
	}
	var constraints []string
	for line := range strings.Lines(block.Text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			constraints = append(constraints, line)
		}
	}
	narrowed, err := h.Grammar.Where(constraints...)
	if err != nil || len(constraints) == 0 {
		if rejection == nil {
			rejection = err
		}
		return 0, rejection, nil
	}
	timed, cancel := context.WithTimeout(ctx, h.Time)
	defer cancel()
	cases := h.plan(narrowed, h.Base.MaxBytes)
	for k, undrawn := 0, 0; k < drawsPerProposal && len(h.alive) > 0 && timed.Err() == nil; k++ {
		sampled, err := cases(timed, k)
		if err != nil {
			if undrawn++; undrawn == k+1 && (undrawn == maxUndrawn || !errors.Is(err, stress.ErrNoCase)) {
				return 0, err, ctx.Err()
			}
			continue
		}
		n, err := h.try(timed, sampled.Input, Proposed)
		if kills += n; err != nil && !isRejection(err) && timed.Err() == nil {
			return kills, nil, err
		}
	}
	return kills, nil, ctx.Err()
}
