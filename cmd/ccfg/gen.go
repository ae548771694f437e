package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/nearmiss"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
)

type genCmd struct {
	grammarArg
	seedFlag
	drawFlags
	Count   int    `default:"1" placeholder:"N" help:"How many inputs. More than one needs --out or --json."`
	Out     string `placeholder:"DIR" help:"Write the inputs to this folder, as 1.in, 2.in and so on."`
	JSON    bool   `help:"Print a line of JSON for each input."`
	Force   bool   `help:"Replace files that exist."`
	Mutate  string `placeholder:"FILE" xor:"kind" help:"Redraw 30% of this sample's tokens by type instead, with no promise of validity."`
	Invalid bool   `xor:"kind" help:"Make near misses, which each break one constraint or the format."`
	jobsFlag
	shardFlag
}

func (*genCmd) Help() string {
	return `Examples:

    ccfg gen problem.ccfg --size small
    ccfg gen problem.ccfg --seed 7 --size max --shape path --where 'k = 1'
    ccfg gen problem.ccfg --count 100 --size mixed --out tests
    ccfg gen problem.ccfg --invalid --count 50 --out invalid`
}

// generated is one input, as --json prints it.
type generated struct {
	Input string `json:"input"`
	// Seed gives this input again, as the first of its batch.
	Seed   uint64 `json:"seed"`
	Breaks string `json:"breaks,omitempty"`
	// Also are the other constraints that a near miss could not avoid breaking.
	Also []string `json:"also,omitempty"`
	File string   `json:"file,omitempty"`
}

// broken says what a near miss breaks.
func (g generated) broken() string {
	return "breaks " + strings.Join(append([]string{g.Breaks}, g.Also...), ", and so ")
}

// generator writes the k-th input, and returns its seed and what it breaks.
type generator func(ctx context.Context, w io.Writer, k int) (generated, error)

func (c *genCmd) Run(ctx context.Context) error {
	switch {
	case c.Count < 1:
		return errors.New("--count must be at least 1")
	case c.Count > 1 && c.Out == "" && !c.JSON:
		return errors.New("several inputs would run together on standard output; add --out DIR or --json")
	case c.Shard.Count > 1 && c.Seed == nil:
		return errors.New("--shard needs a --seed, the same for every part")
	}
	g, err := c.grammar()
	if err != nil {
		return err
	}
	generate, err := c.generator(g)
	if err != nil {
		return err
	}
	if c.Out != "" || c.JSON {
		return c.batch(ctx, generate)
	}
	if !c.Shard.Has(0) {
		return nil
	}
	result, err := generate(ctx, os.Stdout, 0)
	if result.Breaks != "" {
		fmt.Fprintln(os.Stderr, result.broken())
	}
	return err
}

func (c *genCmd) generator(g *core.Grammar) (generator, error) {
	if c.Invalid {
		return c.nearMisses(g)
	}
	if c.Mutate != "" {
		sample, err := os.ReadFile(c.Mutate)
		if err != nil {
			return nil, err
		}
		seed := c.seed()
		return func(_ context.Context, w io.Writer, k int) (generated, error) {
			result := generated{Seed: draw.SeedOf(seed, k)}
			_, err := w.Write(stress.MutateSample(sample, result.Seed, 0))
			return result, err
		}, nil
	}
	s, err := c.recipe(c.seed()).Sampler(g)
	return func(ctx context.Context, w io.Writer, k int) (generated, error) {
		return generated{Seed: draw.SeedOf(c.seed(), k)}, s.Write(ctx, w, k)
	}, err
}

func (c *genCmd) nearMisses(g *core.Grammar) (generator, error) {
	misses, err := nearmiss.New(g, c.recipe(c.seed()))
	return func(ctx context.Context, w io.Writer, k int) (generated, error) {
		miss, err := misses.Miss(ctx, k)
		if err != nil {
			return generated{}, err
		}
		_, err = w.Write(miss.Input)
		return generated{Seed: misses.SeedOf(k), Breaks: miss.Breaks, Also: miss.Also}, err
	}, err
}

// path names the k-th file, padded so that the names sort in order.
func (c *genCmd) path(k int) string {
	return filepath.Join(c.Out, fmt.Sprintf("%0*d.in", len(strconv.Itoa(c.Count)), k+1))
}

func (c *genCmd) batch(ctx context.Context, generate generator) error {
	if err := c.prepareFolder(); err != nil {
		return err
	}
	var bar *progress.Bar
	if !c.JSON {
		bar = progress.Start("gen", c.Shard.Size(c.Count))
		defer bar.Done()
	}
	work := func(ctx context.Context, k int) (generated, error) {
		var result generated
		var text bytes.Buffer
		fill := func(w io.Writer) (err error) {
			if c.JSON {
				w = io.MultiWriter(w, &text)
			}
			result, err = generate(ctx, w, k)
			result.Input = text.String()
			return err
		}
		if c.Out == "" {
			err := fill(io.Discard)
			return result, err
		}
		err := atomicfile.Write(c.path(k), c.Force, fill)
		result.File = c.path(k)
		return result, err
	}
	return parallel.Ordered(ctx, c.jobs(), c.Shard.Below(c.Count), work, func(_ int, result generated) error {
		bar.Add(1)
		if c.JSON {
			return printJSON(result)
		}
		if result.Breaks != "" {
			_, err := fmt.Println(result.File, result.broken())
			return err
		}
		return nil
	})
}

// prepareFolder refuses the whole batch before any of it is written.
func (c *genCmd) prepareFolder() error {
	if c.Out == "" {
		return nil
	}
	if _, err := os.Stat(c.Out); err == nil && !c.Force {
		for k := range c.Shard.Below(c.Count) {
			if err := atomicfile.Vacant(c.path(k)); err != nil {
				return err
			}
		}
	}
	return os.MkdirAll(c.Out, 0o777)
}
