package guide

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/judge/classes"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

// parents are the candidates that are edited further.
type parents struct {
	all []*Candidate
	// ends has the running sum of the rarities of all, as of the last round.
	ends    []int64
	samples []*Candidate
	classes []classes.Class
	byClass map[classes.Class][]*Candidate
}

func (p *parents) add(c *Candidate) {
	if p.byClass == nil {
		p.byClass = map[classes.Class][]*Candidate{}
	}
	if p.byClass[c.Class] == nil {
		p.classes = append(p.classes, c.Class)
	}
	p.all, p.byClass[c.Class] = append(p.all, c), append(p.byClass[c.Class], c)
	if c.Origin == Sample {
		p.samples = append(p.samples, c)
	}
}

// lacks reports whether a class is short of parents, so that any candidate of it will do.
func (p *parents) lacks(class classes.Class) bool {
	const enough = 64
	return len(p.byClass[class]) < enough
}

// weigh makes each parent as likely as its rarest feature is rare, and a short one more so: an edit then changes
// what matters.
func (p *parents) weigh(counts map[probe.Feature]int64) {
	const whole, typicalBytes = 1 << 30, 64
	p.ends = p.ends[:0]
	var sum int64
	for _, c := range p.all {
		fewest := int64(whole >> 10)
		for _, f := range c.Features {
			if aspectOf(f) < ofWhole {
				fewest = min(fewest, counts[f])
			}
		}
		sum += 1 + whole/(fewest+2)/int64(typicalBytes+c.Bytes)
		p.ends = append(p.ends, sum)
	}
}

// pick returns a parent with a rare feature, one of a class, or a sample. It returns nil if there is none.
func (p *parents) pick(r *chance.Rand) *Candidate {
	switch turn := r.Intn(10); {
	case len(p.ends) == 0:
		return nil
	case turn == 0 && p.samples != nil:
		return chance.Pick(r, p.samples...)
	case turn < 4:
		return chance.Pick(r, p.byClass[chance.Pick(r, p.classes...)]...)
	}
	at, _ := slices.BinarySearch(p.ends, r.Between(1, p.ends[len(p.ends)-1]))
	return p.all[at]
}
