package core

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// Aims returns the names of the aims, in the order of the source.
func (g *Grammar) Aims() []string {
	var names []string
	for _, d := range g.file.Decls {
		if aim, ok := d.(*syntax.Aim); ok {
			names = append(names, aim.Name)
		}
	}
	return names
}

// ForSampler returns g as the sampler draws it: under an aim unless that is "", with
// further `draw` lines, and with the marked lines of package program.
func (g *Grammar) ForSampler(aim string, draws ...string) (*Grammar, error) {
	switch names := g.Aims(); {
	case aim == "" && len(draws) == 0 && !g.program.DiffersForSampler:
		return g, nil
	case aim == "" || slices.Contains(names, aim):
	case names == nil:
		return nil, fmt.Errorf("%s has no aim %q, nor any other", g.file.Name, aim)
	default:
		return nil, fmt.Errorf("%s has no aim %q; it has %s", g.file.Name, aim, strings.Join(names, ", "))
	}
	key, compiled := fmt.Sprintf("%q", append([]string{aim}, draws...)), program.Derived(g.program, newAimed)
	once, _ := compiled.LoadOrStore(key, sync.OnceValues(func() (*Grammar, error) { return g.compileForSampler(aim, draws) }))
	return once.(func() (*Grammar, error))()
}

// aimed keeps what ForSampler has compiled, since a search asks for each of its draws.
type aimed struct{ sync.Map }

func newAimed(*program.Program) *aimed { return new(aimed) }

func (g *Grammar) compileForSampler(aim string, draws []string) (*Grammar, error) {
	next := *g
	next.sources, next.options.Aim, next.options.ForSampler = maps.Clone(g.sources), aim, true
	for k, text := range draws {
		name := flagName("--draw", k)
		d, errs := syntax.ParseDraw(name, text)
		if errs != nil {
			return nil, errs
		}
		next.sources[name], next.options.Draw = text, append(slices.Clip(next.options.Draw), d)
	}
	return next.compile()
}

// checkAims compiles g under each aim, so that a slip in one shows at once.
func (g *Grammar) checkAims() (*Grammar, error) {
	list := g.Warnings()
	for _, name := range g.Aims() {
		under, err := g.ForSampler(name)
		if errs, ok := errors.AsType[diag.List](err); ok {
			list = append(list, errs...)
		} else if err == nil {
			list = append(list, under.warnings...)
		}
	}
	if g.warnings = list.Finish(g.sources); list.HasErrors() {
		return nil, g.warnings
	}
	return g, nil
}
