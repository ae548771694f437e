package match

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Where a line may be empty or a value may hold a space, one input can have several lenient
// readings, with different values. Fix takes the nearest, and refuses if two are equally near.
//
// What every reading would mend alike is mended first, as text, and that is nearly always all.
// For the rest, a reading costs the bytes of spacing that it drops or adds. If the first one
// leaves no choice point it is the only one. Otherwise the matcher lists the readings within a
// bound on the cost, which grows until there is one.

// Fix returns the strictly valid input that is nearest to one that is valid under Lenient.
// If there is no single one, the verdict is undecided.
func Fix(ctx context.Context, p *program.Program, input []byte) ([]byte, error) {
	if err := Run(ctx, p, bytes.NewReader(input), Options{}); err == nil {
		return input, nil
	} else if !isVerdict(err) {
		return nil, err
	}
	text := program.Derived(p, newListing).normalize(input)
	if !bytes.Equal(text, input) && Run(ctx, p, bytes.NewReader(text), Options{}) == nil {
		return text, nil
	}
	first := &nearest{bound: math.MaxInt64}
	if err := first.search(ctx, p, text); err != nil {
		// The message should give a column of the input as it is.
		if original := Run(ctx, p, bytes.NewReader(input), Options{Lenient: true}); original != nil {
			return nil, original
		}
		return nil, err
	}
	switch {
	case first.limited:
		return unproven(text, first.best)
	case first.open:
		return nearestOf(ctx, p, text, first)
	}
	return first.best, nil
}

// nearestOf lists the readings that cost no more than the first, the cheap ones before the rest.
func nearestOf(ctx context.Context, p *program.Program, text []byte, first *nearest) ([]byte, error) {
	for floor, bound := int64(0), int64(1); floor <= first.cost; floor, bound = bound+1, 4*bound {
		n := &nearest{listsAll: true, floor: floor, bound: min(bound, first.cost)}
		err := n.search(ctx, p, text)
		switch verdict, ok := errors.AsType[*Error](err); {
		case !ok:
			return nil, err
		case verdict.Undecided:
			return unproven(text, first.best)
		case n.rival != nil:
			return nil, tie(n.best, n.rival)
		case n.best != nil:
			return n.best, nil
		}
	}
	return unproven(text, first.best)
}

// unproven takes a reading that may not be the nearest only if it moves nothing:
// if it drops the empty lines at the end of text, and there are no others.
func unproven(text, fixed []byte) ([]byte, error) {
	rest, isPrefix := bytes.CutPrefix(text, fixed)
	hasEmptyLine := hasPrefix(fixed, "\n") || bytes.Contains(fixed, []byte("\n\n"))
	if isPrefix && !hasEmptyLine && len(bytes.Trim(rest, "\n")) == 0 {
		return fixed, nil
	}
	line, _, _ := firstDifference(text, fixed)
	return nil, refusal(line, "there are too many readings to find the nearest")
}

func isVerdict(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}

// firstDifference returns the number of the first line in which two texts differ, and a description of each.
func firstDifference(a, b []byte) (line int, inA, inB string) {
	describe := func(line []byte) string {
		switch string(line) {
		case "":
			return theEndOfFile
		case "\n":
			return "empty"
		}
		return machine.Quote(bytes.TrimSuffix(line, []byte("\n")))
	}
	for line = 1; ; line++ {
		x, y := a[:lineLength(a)], b[:lineLength(b)]
		if len(x) == 0 || !bytes.Equal(x, y) {
			return line, describe(x), describe(y)
		}
		a, b = a[len(x):], b[len(y):]
	}
}

func lineLength(text []byte) int {
	if at := bytes.IndexByte(text, '\n'); at >= 0 {
		return at + 1
	}
	return len(text)
}

func tie(a, b []byte) *Error {
	line, inA, inB := firstDifference(a, b)
	return refusal(line, fmt.Sprintf("two readings are equally near, in which this line is %s or %s", inA, inB))
}

func refusal(line int, reason string) *Error {
	return &Error{Line: line, Column: 1, Message: reason + "; mend the spacing by hand", Undecided: true}
}

// printable is the spacing that a program's values and fixed text may hold.
type printable struct {
	looseBlanks bool // a tab, or a space that is not alone between two words
	returns     bool
}

func (l *listing) findPrintable() {
	for _, in := range l.instructions {
		text := in.text
		if r := in.reader; r != nil {
			text = r.literal
			l.looseBlanks = l.looseBlanks || r.holdsBlank
			l.returns = l.returns || r.bytes.Has('\r')
		}
		l.looseBlanks = l.looseBlanks || string(tidyBlanks([]byte(text))) != text
		l.returns = l.returns || strings.Contains(text, "\r")
	}
}

// normalize returns a copy of input with the faults mended that leave no doubt: the encoding,
// the line ends, and the blanks within lines unless the program could have printed them.
func (p printable) normalize(input []byte) []byte {
	if isUTF16(input) {
		if text, err := textfile.Decode(input); err == nil {
			input = []byte(text)
		}
	}
	text := bytes.ReplaceAll(bytes.TrimPrefix(input, []byte(byteOrderMark)), []byte("\r\n"), []byte("\n"))
	if !p.returns || bytes.IndexByte(text, '\n') < 0 {
		for i, b := range text {
			if b == '\r' {
				text[i] = '\n'
			}
		}
	}
	if !p.looseBlanks {
		text = tidyBlanks(text)
	}
	if words := bytes.TrimRight(text, " \t"); len(words) > 0 && words[len(words)-1] != '\n' {
		text = append(text, '\n')
	}
	return text
}

// tidyBlanks leaves one space between the words of each line, and no other blank. It works in place.
func tidyBlanks(text []byte) []byte {
	tidy, due := text[:0], false
	for _, b := range text {
		if isBlank(int(b)) {
			due = len(tidy) > 0 && tidy[len(tidy)-1] != '\n'
			continue
		}
		if due && b != '\n' {
			tidy = append(tidy, ' ')
		}
		tidy, due = append(tidy, b), false
	}
	return tidy
}
