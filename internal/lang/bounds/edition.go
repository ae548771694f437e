package bounds

import (
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/regexgen"
)

// Edition is a state of the look-ahead. What a seed gives hangs on every value
// that is ruled out, so an old sampler needs its own, faults and all.
type Edition uint8

// The editions.
const (
	// First takes an element to exist whenever its subscript must be in range, though the subscript itself may not.
	First Edition = iota
	Latest
)

// Charset returns the characters of a regex that this edition leaves room for.
func (e Edition) Charset() regexgen.Charset {
	if e == First {
		return regexgen.Printable
	}
	return regexgen.Named
}

// systems are those of one program in one edition: without a tally of bytes, and with each kind.
type systems struct{ plain, narrowest, widest func() *System }

type systemsByEdition [Latest + 1]systems

func (e Edition) systems(p *program.Program) *systems {
	return &program.Derived(p, func(p *program.Program) *systemsByEdition {
		all := new(systemsByEdition)
		for e := range Latest + 1 {
			plain := sync.OnceValue(func() *System { return build(p, e, nil) })
			all[e] = systems{
				plain:     plain,
				narrowest: sync.OnceValue(func() *System { return build(p, e, &sizing{plain(), false}) }),
				widest:    sync.OnceValue(func() *System { return build(p, e, &sizing{plain(), true}) }),
			}
		}
		return all
	})[e]
}

// Of returns the system of p.
func (e Edition) Of(p *program.Program) *System { return e.systems(p).plain() }

// Sized returns the system of p with a tally of Bytes. If widest, sizes that
// fit it fit whatever the values; if not, sizes that break it fit for no values.
func (e Edition) Sized(p *program.Program, widest bool) *System {
	if widest {
		return e.systems(p).widest()
	}
	return e.systems(p).narrowest()
}
