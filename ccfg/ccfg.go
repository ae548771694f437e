// Package ccfg compiles grammars that state the input of a contest problem.
//
// A grammar's rules give the layout and its constraints give the values:
//
//	input:
//	    n
//	    a_1 ... a_n
//
//	1 <= n <= 2*10^5
//	1 <= a_i <= 10^9
//
// Package sampler draws inputs from a Grammar, and package validator checks
// inputs against one. The JSON of the CCFG paper is accepted wherever a grammar
// is. The language is described in docs/language.md.
package ccfg

import (
	"errors"
	"io"
	"io/fs"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// A Grammar is a compiled grammar. It is immutable, and safe for concurrent use.
type Grammar core.Grammar

// Compile compiles the text of a grammar, which positions call "grammar".
// If the text is at fault, the error is an [*Error].
func Compile(src string) (*Grammar, error) { return publish(core.FromText(src)) }

// MustCompile is like [Compile], but panics on an error.
func MustCompile(src string) *Grammar { return must(Compile(src)) }

// Load compiles the grammar in a file.
func Load(path string) (*Grammar, error) { return publish(core.Load(path)) }

// MustLoad is like [Load], but panics on an error.
func MustLoad(path string) *Grammar { return must(Load(path)) }

// LoadFS compiles the grammar in a file of fsys.
func LoadFS(fsys fs.FS, path string) (*Grammar, error) {
	f, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return Read(path, f)
}

// Read compiles the grammar that r holds, and uses name in positions.
func Read(name string, r io.Reader) (*Grammar, error) { return publish(core.Read(name, r)) }

// Where returns a grammar that has further constraints, such as "n <= 10".
func (g *Grammar) Where(constraints ...string) (*Grammar, error) {
	return publish(g.core().Where(constraints...))
}

// Subtask returns a grammar that also has the constraints of the named subtask,
// in place of any chosen before. The name "" chooses none.
func (g *Grammar) Subtask(name string) (*Grammar, error) { return publish(g.core().Subtask(name)) }

// Subtasks returns the names of the subtasks, in the order of the source.
func (g *Grammar) Subtasks() []string { return g.core().Subtasks() }

// Warnings returns what is legal in the grammar but likely to be a mistake, or slow.
func (g *Grammar) Warnings() []Diagnostic { return diag.Convert[Diagnostic](g.core().Warnings()) }

// String returns the grammar as canonical text. It ends with the constraints
// that [Grammar.Subtask] and [Grammar.Where] added.
func (g *Grammar) String() string { return g.core().String() }

func (g *Grammar) core() *core.Grammar { return (*core.Grammar)(g) }

func publish(g *core.Grammar, err error) (*Grammar, error) {
	if list, ok := errors.AsType[diag.List](err); ok {
		return nil, &Error{Diagnostics: diag.Convert[Diagnostic](list)}
	}
	return (*Grammar)(g), err
}

func must(g *Grammar, err error) *Grammar {
	if err != nil {
		panic("ccfg: " + err.Error())
	}
	return g
}
