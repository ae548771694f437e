package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/confine"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
)

// oracleFlags say where the expected output comes from.
type oracleFlags struct {
	Ref     []string       `placeholder:"PROGRAM" sep:"none" help:"A program that is trusted to be right."`
	Variant []string       `placeholder:"PROGRAM" sep:"none" help:"Another solution, which may be wrong too. Repeat it for each."`
	Oracle  *stress.Oracle `enum:"majority,diversity" placeholder:"majority|diversity" help:"Expect what most variants say (the default), or the commonest output that differs from the program's."`
	Confine bool           `help:"Keep the variants from your files and the network, as hunt does."`
}

func (f *oracleFlags) oracle() (stress.Oracle, error) {
	switch {
	case len(f.Ref) > 0 && len(f.Variant) > 0:
		return "", errors.New("give either --ref or --variant, not both")
	case len(f.Ref) > 1:
		return "", errors.New("there can be only one --ref; to let several programs vote, give each as --variant")
	case len(f.Variant) > 0:
		return *cmp.Or(f.Oracle, new(stress.Majority)), nil
	case f.Oracle != nil || f.Confine:
		return "", errors.New("--oracle and --confine need programs given by --variant")
	case len(f.Ref) > 0:
		return stress.Reference, nil
	}
	return stress.NoOracle, nil
}

// tester builds the program, its peers and the checker.
func (f *oracleFlags) tester(ctx context.Context, program string, flags *programFlags, jobs int) (*stress.Tester, error) {
	oracle, err := f.oracle()
	if err != nil {
		return nil, err
	}
	t := &stress.Tester{Oracle: oracle, Limits: flags.limits(), Jobs: jobs}
	trusted, variants := append([]string{program}, f.Ref...), flags.builder()
	if f.Confine {
		if variants.Confine, err = confine.New(); err != nil {
			return nil, fmt.Errorf("--confine: %w", err)
		}
	}
	programs, err := openAll(ctx, flags.builder(), trusted, jobs)
	if err != nil {
		return nil, err
	}
	if t.Peers, err = openAll(ctx, variants, f.Variant, jobs); err != nil {
		return nil, err
	}
	t.Program, t.Peers = programs[0], append(t.Peers, programs[1:]...)
	t.Comparer, err = flags.comparer(ctx)
	return t, err
}

func openAll(ctx context.Context, builder *runner.Builder, names []string, jobs int) ([]*runner.Program, error) {
	bar := progress.Start("building", len(names))
	defer bar.Done()
	return parallel.Map(ctx, jobs, names, func(ctx context.Context, name string) (*runner.Program, error) {
		defer bar.Add(1)
		return builder.Open(ctx, name)
	})
}
