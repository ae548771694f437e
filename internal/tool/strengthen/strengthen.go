// Package strengthen adds few, small, valid tests that kill surviving mutants.
//
// Inputs come from the sampler, from the guided search, and from a
// language model. Whatever their origin, they pass the validator before they
// run, and only running a mutant decides whether it is killed.
package strengthen

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

// A Job strengthens the tests of one Result, which it updates.
type Job struct {
	Grammar *core.Grammar
	Subject *mutate.Subject
	Result  *mutate.Result
	// Judging is what the Subject was built with.
	Judging judging.Settings

	// Base is what the recipes of all draws share, as in stress.Plan. The search chooses their modes.
	Base recipe.Recipe
	Time time.Duration // for the search, and again for each batch of shrinking

	// Save stores a test and returns its name.
	Save func(input, answer []byte) (string, error)
	Log  func(message string)

	Added []Added
	Runs  int // inputs that were tried on the survivors
	// OutOfTime is set if the search would have gone on.
	OutOfTime bool
	// Failures are the valid inputs on which the program itself fails.
	Failures     int
	FirstFailure *Failure

	tried map[[sha256.Size]byte]bool
}

// An Origin is where an input came from.
type Origin string

// The origins.
const (
	Sampled  Origin = "sampler"
	Edited   Origin = "edit"
	Proposed Origin = "model"
)

// Added is a test that was saved.
type Added struct {
	Test   string `json:"test"`
	Bytes  int    `json:"bytes"`
	Kills  []int  `json:"kills"` // IDs of mutants
	Origin Origin `json:"origin"`
}

// A Failure is a valid input that the program does not get through.
type Failure struct {
	Input  []byte
	Reason string
}

// A candidate is a valid input and the survivors that it is known to kill.
type candidate struct {
	input  []byte
	origin Origin
	test   *mutate.Test
	kills  []mutant.Mutant
}

// A hunt gathers candidates until they are turned into tests.
type hunt struct {
	*Job
	alive   []mutant.Mutant
	found   []candidate
	undrawn error // why the sampler last failed
}

func (j *Job) newHunt() *hunt {
	if j.tried == nil {
		j.tried = map[[sha256.Size]byte]bool{}
	}
	return &hunt{Job: j, alive: j.Result.Survivors}
}

// errRepeated is for an input that has been tried before.
var errRepeated = errors.New("it has been tried already")

// isRejection reports whether an error spoils only the one input.
func isRejection(err error) bool {
	_, fails := errors.AsType[*mutate.FailsError](err)
	_, notValid := errors.AsType[*match.Error](err)
	return fails || notValid || errors.Is(err, errRepeated)
}

// admit is the only way from an input to a test.
func (j *Job) admit(ctx context.Context, input []byte) (*mutate.Test, error) {
	if err := match.Run(ctx, j.Grammar.Program(), bytes.NewReader(input), match.Options{}); err != nil {
		return nil, err
	}
	return j.Subject.NewTest(ctx, "a new input", input)
}

// try runs an input on the mutants that are still alive, and returns how many die.
func (h *hunt) try(ctx context.Context, input []byte, origin Origin) (int, error) {
	hash := sha256.Sum256(input)
	if h.tried[hash] {
		return 0, errRepeated
	}
	h.tried[hash] = true
	test, err := h.admit(ctx, input)
	if failure, ok := errors.AsType[*mutate.FailsError](err); ok {
		if h.Failures++; h.FirstFailure == nil || len(input) < len(h.FirstFailure.Input) {
			h.FirstFailure = &Failure{input, failure.Reason}
		}
	}
	if err != nil {
		return 0, err
	}
	h.Runs++
	kills, err := h.confirmedKills(ctx, test, h.alive)
	if len(kills) > 0 {
		h.found = append(h.found, candidate{input, origin, test, kills})
		h.alive = without(h.alive, kills)
	}
	return len(kills), err
}

// confirmedKills returns the mutants that fail a test each time in a few runs,
// since undefined behaviour can kill by chance.
func (j *Job) confirmedKills(ctx context.Context, test *mutate.Test, mutants []mutant.Mutant) ([]mutant.Mutant, error) {
	const runs = 3
	dead, err := parallel.Map(ctx, j.Subject.Jobs(), mutants, func(ctx context.Context, m mutant.Mutant) (bool, error) {
		for range runs {
			if killed, err := j.Subject.Kills(ctx, test, m); !killed {
				return false, err
			}
		}
		return true, nil
	})
	if err != nil || !slices.Contains(dead, true) {
		return nil, err
	}
	if err := j.Subject.Recheck(ctx, test); err != nil {
		return nil, err
	}
	var kills []mutant.Mutant
	for i, m := range mutants {
		if dead[i] {
			kills = append(kills, m)
		}
	}
	return kills, nil
}

func without(mutants, gone []mutant.Mutant) []mutant.Mutant {
	return slices.DeleteFunc(slices.Clone(mutants), func(m mutant.Mutant) bool { return slices.Contains(gone, m) })
}

func (j *Job) logf(format string, args ...any) { j.Log(fmt.Sprintf(format, args...)) }
