package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/generate"
)

type genCmd struct {
	grammarArg
	seedFlag
	drawFlags
	Count   int    `default:"1" placeholder:"N" help:"How many inputs. More than one needs --out or --json."`
	Out     string `placeholder:"DIR" help:"Write the inputs to this folder, as 1.in, 2.in and so on."`
	JSON    bool   `help:"Print a line of JSON for each input."`
	Force   bool   `help:"Replace files that exist. Those that you wrote or edited are kept in DIR/ccfg-kept."`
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

func (c *genCmd) Run(ctx context.Context) error {
	switch {
	case c.Count < 1:
		return errors.New("--count must be at least 1")
	case c.Count > 1 && c.Out == "" && !c.JSON:
		return errors.New("several inputs would run together on standard output; add --out DIR or --json")
	}
	if err := c.checkSeed(c.Seed); err != nil {
		return err
	}
	generator, err := c.generator()
	if err != nil {
		return err
	}
	if c.Out != "" || c.JSON {
		return c.batch(ctx, generator)
	}
	if !c.Shard.Has(0) {
		return nil
	}
	made, err := generator(ctx, os.Stdout, 0)
	if made.Breaks != "" {
		note(breaksText(made))
	}
	return err
}

func (c *genCmd) generator() (generate.Generator, error) {
	g, err := c.grammar()
	switch {
	case err != nil:
		return nil, err
	case c.Mutate != "" && (c.Aim != "" || c.Draw != nil):
		return nil, errors.New("--mutate does not draw from the grammar, so it takes no --aim or --draw")
	case c.Invalid:
		return generate.NearMisses(g, c.recipe(c.seed()))
	case c.Mutate == "":
		return generate.Valid(g, c.recipe(c.seed()), func(warning string) { warn([]string{warning}) })
	}
	sample, err := os.ReadFile(c.Mutate)
	if err != nil {
		return nil, err
	}
	return generate.Mutations(sample, c.seed()), nil
}

func (c *genCmd) batch(ctx context.Context, generator generate.Generator) error {
	batch := generate.Batch{Count: c.Count, Shard: c.Shard, Dir: c.Out, Force: c.Force, KeepText: c.JSON, Jobs: c.jobs()}
	warnings, err := batch.Run(ctx, generator, func(made generate.Input) (err error) {
		if c.JSON {
			err = printJSON(made)
		} else if made.Breaks != "" {
			_, err = fmt.Println(made.File, breaksText(made))
		}
		return err
	})
	warn(warnings)
	return err
}

// breaksText says what a near miss breaks.
func breaksText(miss generate.Input) string {
	return "breaks " + strings.Join(append([]string{miss.Breaks}, miss.Also...), ", and so ")
}
