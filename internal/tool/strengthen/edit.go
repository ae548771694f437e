package strengthen

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// An editor makes valid neighbours of known inputs. They reach what no draw
// would: the words that a program looks for, two equal values in a wide range,
// or a sample's special structure with one thing changed.
type editor struct {
	grammar  *core.Grammar
	literals []string
	random   *rand.Rand
	// Inputs that were given or that killed, and the other ones.
	proven, others []string
}

const (
	maxEditedBytes = 2 << 10
	editAttempts   = 40
)

func (e *editor) learn(input []byte, proven bool) {
	text := strings.TrimRight(strings.ReplaceAll(string(input), "\r\n", "\n"), "\n")
	switch {
	case len(input) > maxEditedBytes:
	case proven:
		e.proven = append(e.proven, text)
	default:
		e.others = append(e.others, text)
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// next returns an input that is a few valid edits from a known one, or nil.
func (e *editor) next(ctx context.Context) []byte {
	pool := e.proven
	if len(pool) == 0 || len(e.others) > 0 && e.random.IntN(3) == 0 {
		pool = e.others
	}
	if len(pool) == 0 {
		return nil
	}
	text := pick(e.random, pool)
	var edited []byte
	for attempts, wanted := 0, 1+e.random.IntN(4); attempts < editAttempts && wanted > 0; attempts++ {
		next := e.edit(text, pick(e.random, pool))
		if next != text && match.Run(ctx, e.grammar.Program(), strings.NewReader(next+"\n"), match.Options{}) == nil {
			text, edited = next, []byte(next+"\n")
			wanted--
		}
	}
	return edited
}

// edit changes a line, a word or some characters, with pieces of another input.
func (e *editor) edit(text, other string) string {
	lines := strings.Split(text, "\n")
	i, k := e.random.IntN(len(lines)), e.random.IntN(len(lines))
	words := strings.Split(lines[i], " ")
	word := &words[e.random.IntN(len(words))]
	otherLine := pick(e.random, strings.Split(other, "\n"))
	piece := pick(e.random, strings.Split(pick(e.random, []string{otherLine, lines[k]}), " "))
	if len(e.literals) > 0 && e.random.IntN(2) == 0 {
		piece = pick(e.random, e.literals)
	}
	switch e.random.IntN(8) {
	case 0:
		lines[i], lines[k] = lines[k], lines[i]
		words = []string{lines[i]}
	case 1:
		words = []string{pick(e.random, []string{otherLine, lines[k], piece})}
	case 2:
		*word = piece
	case 3:
		*word = e.near(piece)
	case 4:
		*word = e.near(*word)
	case 5:
		slices.Reverse(words)
	default:
		*word = e.splice(*word, piece)
	}
	lines[i] = strings.Join(words, " ")
	return strings.Join(lines, "\n")
}

// near returns a number beside the given one, or its negation.
func (e *editor) near(word string) string {
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil {
		return word
	}
	return strconv.FormatInt(pick(e.random, []int64{n - 1, n + 1, n - 1, n + 1, n - 2, n + 2, -n, n / 2, n * 2}), 10)
}

// splice puts some characters of a piece into a word, over others or between them.
func (e *editor) splice(word, piece string) string {
	from := e.random.IntN(len(piece) + 1)
	part := pick(e.random, []string{piece, piece[from:], piece[from:min(from+1, len(piece))], ""})
	start := e.random.IntN(len(word) + 1)
	removed := pick(e.random, []int{0, 1, len(part), len(part)})
	return word[:start] + part + word[min(start+removed, len(word)):]
}
