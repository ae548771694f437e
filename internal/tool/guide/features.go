package guide

import (
	"bytes"
	"hash/fnv"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/judge/classes"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// An aspect is something about a run, its input or its output. Each of its values is a feature.
type aspect uint32

const (
	ofRun  aspect = iota // as the probe reports it
	ofEdge               // whether it is taken at all
	ofAlternatives
	ofWords
	ofClass
	ofKind
	ofLines
	ofShortToken
	ofMagnitude
	ofEcho
	// The rest only keep two tests from being alike, and lead the search nowhere.
	ofWhole
	ofFirstLine
)

func (a aspect) of(value []byte) probe.Feature {
	hash := fnv.New32a()
	hash.Write(value)
	return probe.Feature(uint32(a)<<probe.FeatureBits | hash.Sum32()>>(32-probe.FeatureBits))
}

func (a aspect) at(value int) probe.Feature {
	return probe.Feature(uint32(a)<<probe.FeatureBits | uint32(value))
}

func aspectOf(f probe.Feature) aspect { return aspect(f >> probe.FeatureBits) }

// appendEdges adds to the features of a run which edges it took, however often.
func appendEdges(features []probe.Feature) []probe.Feature {
	for _, f := range features {
		if edge, isEdge := f.Edge(); isEdge && aspectOf(f) == ofRun {
			features = append(features, ofEdge.at(edge))
		}
	}
	return features
}

// appendWords describes an input by the set of its alternatives. For each pass of an outer loop it adds the set of the
// dictionary's words there, with the variables that hold them: a solution shows nothing of a word in a place
// where it does not look, but a wrong one may look there.
func (s *Search) appendWords(features []probe.Feature, in *edit.Input, class classes.Class) []probe.Feature {
	setOf := func(a aspect, parts iter.Seq2[edit.Part, edit.Row]) {
		items, hasWord := []string{string(class)}, false
		for part := range parts {
			if choice, ok := part.Node().(*program.Choice); ok {
				if alt := choice.Alts[in.Alt(part)]; a == ofAlternatives || strings.HasPrefix(alt.Text, `"`) {
					items = append(items, alt.Text)
				}
			} else if v := part.Var(); a == ofWords && v != nil && v.Pattern != nil && s.isWord[in.Text(part)] {
				items, hasWord = append(items, v.Name+"="+in.Text(part)), true
			}
		}
		slices.Sort(items)
		f := a.of([]byte(strings.Join(slices.Compact(items), "\n")))
		if (hasWord || a != ofWords) && !slices.Contains(features, f) {
			features = append(features, f)
		}
	}
	setOf(ofAlternatives, in.Parts())
	for part := range in.Children(edit.Row{}) {
		if _, isLoop := part.Node().(*program.Loop); !isLoop {
			continue
		}
		for pass := range in.Passes(part) {
			setOf(ofWords, in.In(edit.Row{Loop: part, Pass: pass}))
		}
	}
	return features
}

// appendOutputFeatures describes an output: its class, its length, its first tokens, and where in the input the
// first of them stands.
func appendOutputFeatures(features []probe.Feature, input, output []byte, class classes.Class) []probe.Feature {
	const mostTokens, shortToken = 64, 1
	start := len(features)
	lines := uint(bytes.Count(output, []byte("\n")))
	features = append(features, ofClass.of([]byte(class)), ofWhole.of(output), ofLines.at(bits.Len(lines)))
	if line, _, _ := bytes.Cut(input, []byte("\n")); len(line) <= len("9 9 9") {
		features = append(features, ofFirstLine.of(line)) // mostly the sizes, each tiny one of which may be a special case
	}
	for _, kind := range class.Kinds() {
		features = append(features, ofKind.of([]byte(kind)))
	}
	tokens := 0
	for token := range bytes.FieldsSeq(output) {
		whole, _, _ := bytes.Cut(token, []byte("."))
		if features = append(features, ofMagnitude.at(magnitudeOf(whole))); len(token) <= shortToken {
			features = append(features, ofShortToken.of(token))
		}
		if tokens++; tokens == 1 {
			features = append(features, ofEcho.at(placeOf(token, input)))
		} else if tokens == mostTokens {
			break
		}
	}
	slices.Sort(features[start:])
	return slices.Compact(features)
}

// magnitudeOf goes by the length of a token, and tells those numbers apart that have just passed 31 bits.
func magnitudeOf(token []byte) int {
	digits, isNegative := bytes.CutPrefix(token, []byte("-"))
	magnitude := 4 * len(digits)
	if len(digits) > 20 {
		magnitude = 4 * (20 + bits.Len(uint(len(digits))))
	}
	if len(digits) == len("2147483647") && string(digits) > "2147483647" {
		magnitude += 2
	}
	if isNegative {
		magnitude++
	}
	return magnitude
}

// placeOf says whether a token is the first of a small input, the last, another, or none.
func placeOf(token, input []byte) int {
	if len(input) > mostSmallBytes {
		return 0
	}
	fields := bytes.Fields(input)
	switch at := slices.IndexFunc(fields, func(field []byte) bool { return bytes.Equal(field, token) }); {
	case at < 0:
		return 0
	case bytes.Equal(token, fields[len(fields)-1]):
		return 1
	default:
		return 2 + min(at, 3)
	}
}
