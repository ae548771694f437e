package swarm

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// PoolSize is how many samplers a Pool has.
const PoolSize = 1 << 10

// A Pool is samplers that each vary one recipe, for a caller that draws so many small inputs that to set up a sampler
// for each would take most of the time. Sampler 0 is the recipe itself. It is safe for concurrent use.
type Pool struct {
	swarm    *Swarm
	base     recipe.Recipe
	aims     recipe.Aims
	samplers [PoolSize]atomic.Pointer[draw.Sampler]
	// common has, by shape and mode, those that ask for nothing else, which are about half.
	common [][draw.High + 1]atomic.Pointer[draw.Sampler]
}

// NewPool varies what base leaves open: the values if it has them Random, the shape, and the aim.
func NewPool(g *core.Grammar, base recipe.Recipe) (*Pool, error) {
	plain, err := base.Sampler(g)
	if err != nil {
		return nil, err
	}
	p := &Pool{swarm: New(g, Dictionary{Numbers: wordLimits}), base: base}
	p.samplers[0].Store(plain)
	p.common = make([][draw.High + 1]atomic.Pointer[draw.Sampler], len(draw.ShapeNames())+1)
	// A shape of sizes would make an input larger than was asked.
	p.swarm.shapes = slices.DeleteFunc(p.swarm.shapes, func(s draw.Shape) bool { return s.Family() == draw.OfSizes })
	if p.aims.Only, err = base.AimWithoutSolution(g); err == nil && p.aims.Only == nil {
		p.aims, _, err = recipe.AimsOf(g, base, false)
	}
	return p, err
}

// mostAimedBytes leaves out an aim that has only large inputs, unless that was asked for.
const mostAimedBytes = 4 << 10

// wordLimits are where the integer types of a program end.
var wordLimits = func() (limits []num.Num) {
	for _, bits := range []int{7, 8, 15, 16, 31, 32, 53} {
		limits = append(limits, num.Int(1<<bits), num.Int(-1<<bits))
	}
	return limits
}()

// Sampler returns the k-th.
func (p *Pool) Sampler(k int) *draw.Sampler {
	s := p.samplers[k].Load()
	if s == nil {
		s = p.samplerOf(p.recipe(k))
		p.samplers[k].Store(s)
	}
	return s
}

func (p *Pool) samplerOf(how recipe.Recipe) *draw.Sampler {
	common := &p.common[how.Shape][how.Values]
	isCommon := len(how.Ways) == 0 && how.Favours == nil && how.Aim == ""
	if s := common.Load(); s != nil && isCommon {
		return s
	}
	s, err := how.Sampler(p.swarm.grammar)
	if err != nil {
		s = p.Sampler(0)
	}
	if isCommon {
		common.Store(s)
	}
	return s
}

func (p *Pool) recipe(k int) recipe.Recipe {
	r, how := new(chance.Seeded(uint64(k), 0)), p.base
	if p.base.Values == draw.Random {
		modes := [...]draw.Mode{draw.Random, draw.High, draw.Log, draw.Edge, draw.Small, draw.Random, draw.Log, draw.Max}
		if how.Values = modes[k%len(modes)]; k >= len(modes) && how.Shape == draw.NoShape && r.OneIn(2) {
			how = p.swarm.Vary(r, how)
		} else if k >= len(modes) && how.Shape == draw.NoShape && r.OneIn(3) {
			how.Values, how.Ways = draw.Random, p.fewValues(r)
		}
	}
	switch shapes := p.swarm.shapes; {
	case how.Shape != draw.NoShape:
	case slices.Contains(shapes, draw.Deep) && p.swarm.program.Rules != nil && k%7 == 2:
		how.Shape = draw.Deep
	case len(shapes) > 0 && r.OneIn(4):
		how.Shape = chance.Pick(r, shapes...)
	}
	aim := p.aims.Pick(r)
	if how = aim.Shrunk(how); aim != p.aims.Only {
		how.MaxBytes = cmp.Or(how.MaxBytes, mostAimedBytes)
	}
	if p.base.Values != draw.Random {
		how.Values = p.base.Values
	}
	if p.base.Shape != draw.NoShape {
		how.Shape = p.base.Shape
	}
	return how
}

// fewValues draws the elements of all lists from a few numbers, so that a key comes back or two ends meet.
// The lists are long enough for that, and a lone number, such as a capacity, is mostly low enough to be reached.
func (p *Pool) fewValues(r *chance.Rand) (ways []draw.Way) {
	var members []draw.Member
	var within bounds.Interval
	ways = make([]draw.Way, 0, len(p.swarm.variables))
	for i := range p.swarm.variables {
		switch v := &p.swarm.variables[i]; {
		case !v.IsNumber() || v.Differs:
		case v.IsSize:
			if !v.IsMany && p.base.Size == draw.Small {
				ways = append(ways, draw.Way{Of: v.Name, Among: []draw.Member{{Value: "7..10"}}})
			}
		case !v.IsMany:
			ways = append(ways, inMode(v.Name, chance.Pick(r, draw.Low, draw.Low, draw.Min, draw.Random)))
		default:
			if members == nil || v.Range.Meet(within).IsEmpty() {
				members, within = make([]draw.Member, 3+r.Intn(3)), v.Range
				for k := range members {
					members[k].Value = p.swarm.anywhere(r, v).String()
				}
			}
			ways = append(ways, draw.Way{Of: v.Name, Among: members})
		}
	}
	return ways
}
