package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/judge/confine"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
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
func (f *oracleFlags) tester(ctx context.Context, program string, settings judging.Settings) (*stress.Tester, error) {
	oracle, err := f.oracle()
	if err != nil {
		return nil, err
	}
	lineup := stress.Lineup{Program: program, Oracle: oracle, Peers: slices.Concat(f.Ref, f.Variant)}
	if f.Confine {
		if lineup.Confine, err = confine.New(); err != nil {
			return nil, fmt.Errorf("--confine: %w", err)
		}
	}
	return stress.NewTester(ctx, lineup, settings)
}
