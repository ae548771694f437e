// Package generate makes numbered batches of inputs: valid ones, near misses, or
// mutations of a sample.
package generate

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/nearmiss"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// An Input is one that was made. Its JSON keys are fixed.
type Input struct {
	Text string `json:"input"` // only with Batch.KeepText
	// Seed gives this input again, as the first of its batch.
	Seed   uint64 `json:"seed"`
	Breaks string `json:"breaks,omitempty"`
	// Also are the other constraints that a near miss could not avoid breaking.
	Also []string `json:"also,omitempty"`
	File string   `json:"file,omitempty"`
}

// A Generator writes input k to w, and returns its seed and what it breaks.
type Generator func(ctx context.Context, w io.Writer, k int) (Input, error)

// Valid returns the generator of a recipe's batch.
func Valid(g *core.Grammar, r recipe.Recipe) (Generator, error) {
	s, err := r.Sampler(g)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, w io.Writer, k int) (Input, error) {
		return Input{Seed: r.Nth(k).Seed}, s.Write(ctx, w, k)
	}, nil
}

// NearMisses returns a generator of inputs that each break one constraint or the format.
func NearMisses(g *core.Grammar, r recipe.Recipe) (Generator, error) {
	misses, err := nearmiss.New(g, r)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, w io.Writer, k int) (Input, error) {
		miss, err := misses.Miss(ctx, k)
		if err != nil {
			return Input{}, err
		}
		_, err = w.Write(miss.Input)
		return Input{Seed: misses.SeedOf(k), Breaks: miss.Breaks, Also: miss.Also}, err
	}, nil
}

// Mutations returns a generator of what MutateSample makes of a sample.
func Mutations(sample []byte, seed uint64) Generator {
	return func(_ context.Context, w io.Writer, k int) (Input, error) {
		made := Input{Seed: draw.SeedOf(seed, k)}
		_, err := w.Write(MutateSample(sample, made.Seed, 0))
		return made, err
	}
}

// A Batch says which inputs to make, and where they go.
type Batch struct {
	Count int
	Shard parallel.Shard
	// Dir gets the inputs as 1.in, 2.in and so on. If it is "", no file is written.
	Dir      string
	Force    bool // replace files that exist
	KeepText bool // report each input's text
	Jobs     int
}

// Run makes the inputs, and reports each in order.
func (b Batch) Run(ctx context.Context, generate Generator, report func(Input) error) error {
	if err := b.prepareFolder(); err != nil {
		return err
	}
	return parallel.Ordered(ctx, b.Jobs, b.Shard.Below(b.Count),
		func(ctx context.Context, k int) (Input, error) { return b.make(ctx, generate, k) },
		func(_ int, made Input) error { return report(made) })
}

func (b Batch) make(ctx context.Context, generate Generator, k int) (made Input, err error) {
	fill := func(w io.Writer) (err error) {
		var text strings.Builder
		if b.KeepText {
			w = io.MultiWriter(w, &text)
		}
		made, err = generate(ctx, w, k)
		made.Text = text.String()
		return err
	}
	if b.Dir == "" {
		err = fill(io.Discard)
		return made, err
	}
	err = atomicfile.Write(b.path(k), b.Force, fill)
	made.File = b.path(k)
	return made, err
}

// path names file k, padded so that the names sort in order.
func (b Batch) path(k int) string {
	return filepath.Join(b.Dir, fmt.Sprintf("%0*d.in", len(strconv.Itoa(b.Count)), k+1))
}

// prepareFolder refuses the whole batch before any of it is written.
func (b Batch) prepareFolder() error {
	if b.Dir == "" {
		return nil
	}
	if _, err := os.Stat(b.Dir); err == nil && !b.Force {
		for k := range b.Shard.Below(b.Count) {
			if err := atomicfile.Vacant(b.path(k)); err != nil {
				return err
			}
		}
	}
	return os.MkdirAll(b.Dir, 0o777)
}
