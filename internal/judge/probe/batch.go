package probe

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// To start a program costs ten times what a fork does, so one run of the harness serves a batch.
// Its standard input has five words: the number of inputs, and for each the most work, seconds of CPU, seconds in all
// and bytes of output. Then comes each input, after a word with its length. For each, standard output gets
// four words: the Status, the work, the number of features and the length of the output. Then come
// the features, of 32 bits each, and the output. A word is 64 bits, in the machine's order.

const (
	// slowdown is the most by which the harness is taken to slow a solution down.
	slowdown = 10
	// waiting is how many times its CPU time a run may take by the wall clock. That ends one which sleeps.
	waiting = 3
)

func (p *Probe) runBatch(ctx context.Context, inputs [][]byte, mostWork int64) ([]Observation, error) {
	limits := p.limits.OrDefaults()
	// What is not counted as work, as in a library, the harness does not slow down.
	mostTime := min(slowdown*limits.Time, limits.Time+slowdown*p.prices.block*time.Duration(mostWork))
	seconds := int64(mostTime/time.Second) + 1
	var batch []byte
	for _, word := range []int64{int64(len(inputs)), mostWork, seconds, waiting * seconds, limits.Output} {
		batch = binary.NativeEndian.AppendUint64(batch, uint64(word))
	}
	for _, input := range inputs {
		batch = append(binary.NativeEndian.AppendUint64(batch, uint64(len(input))), input...)
	}
	limits.Time = time.Duration(int64(len(inputs))*waiting*seconds)*time.Second + time.Minute
	limits.Output = 4*limits.Output + runner.DefaultOutput
	result, err := p.harness.Run(ctx, batch, limits, p.arguments...)
	if err != nil {
		return nil, err
	}
	seen := decode(result.Output)
	if len(seen) == 0 && result.Verdict == runner.Crash && !p.hasRun {
		return nil, fmt.Errorf("%w: %s", errHarness, result.Report())
	}
	for k, o := range seen {
		if o.Status == Capped && o.Work <= mostWork {
			seen[k] = Observation{Status: Capped} // how far it had come depends on the clock
		}
	}
	if len(seen) < len(inputs) {
		// That input took the harness down with it, as by using up the memory.
		seen = append(seen, Observation{Status: Failed})
	}
	return seen, nil
}

// decode returns the reports that are whole.
func decode(reports []byte) (seen []Observation) {
	const headerBytes = 4 * 8
	for len(reports) >= headerBytes {
		word := func(k int) uint64 { return binary.NativeEndian.Uint64(reports[8*k:]) }
		body, count, length := reports[headerBytes:], word(2), word(3)
		if word(0) > uint64(Capped) || count > uint64(len(body))/4 || length > uint64(len(body))-4*count {
			break
		}
		o := Observation{Status: Status(word(0)), Work: int64(word(1)), Features: make([]Feature, count)}
		for k := range o.Features {
			o.Features[k] = Feature(binary.NativeEndian.Uint32(body[4*k:]))
		}
		slices.Sort(o.Features)
		// A copy, or else one output that is kept would keep them all.
		o.Output, reports = slices.Clone(body[4*count:][:length]), body[4*count+length:]
		seen = append(seen, o)
	}
	return seen
}
