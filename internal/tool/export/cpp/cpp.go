// Package cpp writes a grammar as a validator in one file of C++17.
//
// The file is the pieces of runtime/ that the grammar needs, and then one
// function for the grammar and one for each subtask. Each follows the layout
// with ordinary loops and branches. All its state is global and undoable, so it
// backtracks by jumping to a label, and recursion needs no native stack.
package cpp

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

//go:embed runtime/*.hpp
var runtime embed.FS

// A piece is an optional file of the runtime, by its name after the number.
type piece string

const (
	bytesPiece     piece = "bytes"
	choicePiece    piece = "choice"
	arrayPiece     piece = "array"
	textPiece      piece = "text"
	regexPiece     piece = "regex"
	setsPiece      piece = "sets"
	primePiece     piece = "prime"
	letPiece       piece = "let"
	aggregatePiece piece = "aggregate"
	distinctPiece  piece = "distinct"
	graphPiece     piece = "graph"
	tablesPiece    piece = "tables"
	figuresPiece   piece = "figures"
	historyPiece   piece = "history"
	memoPiece      piece = "memo"
	framesPiece    piece = "frames"
)

type pieces map[piece]bool

func (p pieces) need(name piece) {
	p[name] = true
	switch name {
	case choicePiece, textPiece:
		p.need(bytesPiece)
	case regexPiece:
		p.need(textPiece)
	case distinctPiece:
		p.need(textPiece)
		p.need(aggregatePiece)
	case tablesPiece:
		p.need(graphPiece)
	case figuresPiece:
		p.need(aggregatePiece)
	case graphPiece, memoPiece, historyPiece:
		p.need(distinctPiece)
	}
}

// Options say how the validator answers.
type Options struct {
	// Kattis makes it exit 42 and 43, not 0 and 3 as testlib's do, unless it is run with --protocol.
	Kattis bool
}

// openGroups are the names that judges give to the samples, and to the tests that no subtask constrains.
var openGroups = []string{"0", "sample", "samples", "full"}

// IsOpenGroup reports whether a judge's group of that name adds no constraint to g.
func IsOpenGroup(g *core.Grammar, name string) bool {
	return slices.Contains(openGroups, name) && !slices.Contains(g.Subtasks(), name)
}

// Export returns the source of a validator for g. Its groups are the subtasks of
// g, unless g has chosen one. A grammar with a check is refused, with a diag.List.
func Export(g *core.Grammar, o Options) ([]byte, error) {
	names := []string{""}
	if g.Options().Subtask == "" {
		names = append(names, g.Subtasks()...)
	}
	needed := pieces{"state": true, "big": true, "num": true, "input": true, "log": true, "protocol": true}
	var body, groups strings.Builder
	var refusals diag.List
	for k, name := range names {
		p, space := g.Program(), "grammar"
		if name != "" {
			subtask, err := g.Subtask(name)
			if err != nil {
				return nil, err
			}
			p, space = subtask.Program(), fmt.Sprintf("subtask%d", k)
		}
		if refusals = append(refusals, refuse(p)...); refusals != nil {
			continue
		}
		title := "The grammar"
		if name != "" {
			title = "Subtask " + name
		}
		u := newUnit(p, needed)
		fmt.Fprintf(&body, "\n%s\n\nnamespace %s {\n\n%s\n}  // namespace %s\n", comment("==== "+title+" ===="), space, u.source(), space)
		fmt.Fprintf(&groups, "        {%s, %s::validate, {%s}},\n", quote(name), space, u.extentList(space))
	}
	if refusals != nil {
		return nil, g.Finish(refusals)
	}
	protocol := "testlib"
	if o.Kattis {
		protocol = "kattis"
	}
	var out strings.Builder
	out.WriteString(comment(fmt.Sprintf(preface, protocol)+"    "+strings.ReplaceAll(strings.TrimSpace(g.String()), "\n", "\n    ")) + "\n")
	if err := writeRuntime(&out, needed); err != nil {
		return nil, err
	}
	open := `"` + strings.Join(openGroups, `", "`) + `"`
	fmt.Fprintf(&out, mainFunction, &body, protocol, &groups, open)
	return []byte(out.String()), nil
}

const mainFunction = `%s
int main(int argc, char** argv) {
    return serve(argc, argv, %q, {
%s    }, {%s});
}
`

const preface = `An input validator in C++17, written by ccfg export from the grammar below.
To change it, change the grammar and export it again. The part that is
particular to the grammar is at the end of this file.

It reads one input from standard input, and ignores arguments other than these:

    --protocol testlib|kattis       exit 0 or 3, or 42 or 43; the default is %s
    --group NAME, or NAME alone     add the constraints of a subtask
    --testOverviewLogFileName FILE  write which bounds are hit, as testlib does
    --constraints_file FILE         the same, as BAPCtools reads it

`

func refuse(p *program.Program) diag.List {
	var list diag.List
	for _, a := range p.Atoms {
		if a.Test.Op == program.OpScript {
			list.Errorf(a.Pos, "state it as an ordinary constraint, or let the judge run ccfg validate --protocol", "a check cannot be exported to C++")
		}
	}
	return list
}

func writeRuntime(out *strings.Builder, needed pieces) error {
	files, err := runtime.ReadDir("runtime")
	if err != nil {
		return err
	}
	for _, file := range files {
		if _, name, _ := strings.Cut(strings.TrimSuffix(file.Name(), ".hpp"), "-"); needed[piece(name)] {
			text, err := runtime.ReadFile("runtime/" + file.Name())
			if err != nil {
				return err
			}
			out.WriteString("\n" + string(text))
		}
	}
	return nil
}

// comment keeps text a comment: no line may hold a control character, or splice on the next.
func comment(text string) string {
	lines := strings.Split(text, "\n")
	for k, line := range lines {
		line = strings.TrimRight("// "+strings.Map(func(r rune) rune {
			if !unicode.IsPrint(r) {
				return '?'
			}
			return r
		}, line), " ")
		if strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "??/") {
			line += " //"
		}
		lines[k] = line
	}
	return strings.Join(lines, "\n")
}

// quote returns a C++ string literal of the bytes of text.
func quote(text string) string {
	b := []byte{'"'}
	for k, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\' || c == '?' && k > 0 && text[k-1] == '?':
			b = append(b, '\\', c)
		case c == '\n':
			b = append(b, `\n`...)
		case c < ' ' || c > '~':
			b = fmt.Appendf(b, `\%03o`, c)
		default:
			b = append(b, c)
		}
	}
	return string(append(b, '"'))
}
