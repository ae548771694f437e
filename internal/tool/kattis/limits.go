package kattis

import (
	"fmt"
	"math"
	"time"
)

// timeLimitFile is not in the legacy format, which has no time limit, but DOMjudge reads it.
const timeLimitFile = ".timelimit"

type limitsFile struct {
	Time       float64 `yaml:"time_limit,omitempty"`
	Resolution float64 `yaml:"time_resolution,omitempty"`
	Multiplier float64 `yaml:"time_multiplier,omitempty"`
	Memory     int64   `yaml:"memory,omitempty"`
	Output     int64   `yaml:"output,omitempty"`
	Code       int     `yaml:"code,omitempty"`
}

func (e *exporter) limits(earlier limitsFile) (limitsFile, error) {
	const defaultOutputMiB, defaultCodeKiB = 8, 128
	given := e.Judging.Limits
	mebibytes := func(bytes int64) int64 { return (bytes + 1<<20 - 1) >> 20 }
	l := limitsFile{Memory: mebibytes(given.Memory), Output: mebibytes(given.Output), Code: earlier.Code}
	// Kattis wants room for twice the longest answer.
	if needed := mebibytes(2 * int64(e.longestAnswer)); l.Output == 0 && needed > defaultOutputMiB {
		l.Output, e.record.Derived.Output = needed, needed
	}
	if needed := e.largestProgram>>10 + 1; needed > defaultCodeKiB || l.Code > 0 {
		l.Code = max(l.Code, needed)
	}
	if e.Format == V2025 {
		if l.Time = given.Time.Seconds(); given.Time%time.Second != 0 {
			l.Resolution = l.Time // the limit must be a multiple of it
		}
		if given.Time > 0 && 2*e.slowest > given.Time {
			e.warn("an accepted solution takes %v, and this format wants the time limit of %v to be twice that",
				e.slowest.Round(time.Millisecond), given.Time)
		}
		return l, nil
	}
	if l.Multiplier = e.inherited.multiplier; given.Time == 0 {
		return l, nil
	}
	if l.Multiplier == 0 {
		l.Multiplier = multiplier(given.Time, e.slowest)
		e.record.Derived.Multiplier = l.Multiplier
	}
	e.warn("the legacy format has no time limit. DOMjudge reads %v from %s, but Kattis and verifyproblem multiply the "+
		"slowest accepted time by time_multiplier, %g, and round up: about %gs here. Set the limit on the judge, "+
		"and give verifyproblem -t %g", given.Time, timeLimitFile, l.Multiplier,
		max(1, math.Ceil(e.slowest.Seconds()*l.Multiplier)), given.Time.Seconds())
	return l, e.update.Write(timeLimitFile, fmt.Appendln(nil, given.Time.Seconds()))
}

// multiplier takes the slowest solution's time to the limit. That time counts in whole quarters of a
// second: less is mostly noise and the start of a process, which a judge would multiply many times over.
func multiplier(limit, slowest time.Duration) float64 {
	const quarter = 250 * time.Millisecond
	measured := slowest.Truncate(quarter) + quarter
	return max(1, float64(10*limit/measured)/10)
}
