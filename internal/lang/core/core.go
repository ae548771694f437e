// Package core is what a ccfg.Grammar holds. The public type is defined as
// Grammar, so our packages convert a pointer and users see none of this.
package core

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/compile"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/source"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// Grammar is an immutable compiled grammar, with what is needed to compile it again.
type Grammar struct {
	file     *syntax.File
	sources  map[string]string // by file name, for excerpts
	imported diag.List         // the warnings of the parser or the importer
	options  compile.Options
	program  *program.Program
	warnings diag.List
}

// Load compiles the grammar in a file.
func Load(path string) (*Grammar, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return Read(path, f)
}

// Read compiles what r holds. It stops reading where a grammar would be too large.
func Read(name string, r io.Reader) (*Grammar, error) {
	data, err := source.Read(name, r)
	if err != nil {
		return nil, err
	}
	return Compile(name, data)
}

// Compile compiles .ccfg text or the paper's JSON. Its error is a diag.List.
func Compile(name string, data []byte) (*Grammar, error) {
	file, text, list := source.Parse(name, data)
	if list.HasErrors() {
		return nil, list
	}
	g, err := Grammar{file: file, sources: map[string]string{name: text}, imported: list}.compile()
	if err != nil {
		return nil, err
	}
	return g.checkAims()
}

// FromText compiles a grammar that has no file. Positions call it "grammar".
func FromText(text string) (*Grammar, error) { return Compile("grammar", []byte(text)) }

// FromSyntax compiles a tree that was built in code.
func FromSyntax(file *syntax.File) (*Grammar, error) {
	return Grammar{file: file, sources: map[string]string{}}.compile()
}

func (g Grammar) compile() (*Grammar, error) {
	p, list := compile.File(g.file, g.options)
	list = append(list, g.imported...).Finish(g.sources)
	if list.HasErrors() {
		return nil, list
	}
	g.program, g.warnings = p, list
	return &g, nil
}

// Program returns the compiled form.
func (g *Grammar) Program() *program.Program { return g.program }

// Syntax returns the file as it was written, without the options and the aims. Its nodes must not be changed.
func (g *Grammar) Syntax() *syntax.File { return g.file.WithoutAims() }

// Options returns the constraints and the subtask that were added to the file.
func (g *Grammar) Options() compile.Options { return g.options }

// Warnings returns the warnings, in the order of the source.
func (g *Grammar) Warnings() diag.List { return slices.Clone(g.warnings) }

// Finish sorts diagnostics about g, and gives them excerpts.
func (g *Grammar) Finish(list diag.List) diag.List { return list.Finish(g.sources) }

// Subtasks returns the names of the subtasks, in the order of the source.
func (g *Grammar) Subtasks() []string {
	var names []string
	for _, d := range g.file.Decls {
		if subtask, ok := d.(*syntax.Subtask); ok {
			names = append(names, subtask.Name)
		}
	}
	return names
}

// Where returns g with further constraints. In positions, the first is in the
// file "--where", the next in "--where#2", and so on.
func (g *Grammar) Where(constraints ...string) (*Grammar, error) {
	if len(constraints) == 0 {
		return g, nil
	}
	next := *g
	next.sources = maps.Clone(g.sources)
	var errs diag.List
	for _, text := range constraints {
		name := flagName("--where", len(next.options.Where))
		next.sources[name] = text
		d, list := syntax.ParseConstraint(name, text)
		errs = append(errs, list...)
		next.options.Where = append(slices.Clip(next.options.Where), d)
	}
	if errs.HasErrors() {
		return nil, errs
	}
	return next.compile()
}

// flagName returns the file in which the k-th use of a flag stands, from 0.
func flagName(flag string, k int) string {
	if k == 0 {
		return flag
	}
	return fmt.Sprintf("%s#%d", flag, k+1)
}

// With is Where for constraints that were built in code.
func (g *Grammar) With(constraints ...syntax.Expr) (*Grammar, error) {
	if len(constraints) == 0 {
		return g, nil
	}
	next := *g
	for _, x := range constraints {
		next.options.Where = append(slices.Clip(next.options.Where), &syntax.Constraint{X: x})
	}
	return next.compile()
}

// Subtask returns g with that subtask in place of any chosen before; "" chooses none.
func (g *Grammar) Subtask(name string) (*Grammar, error) {
	if name == g.options.Subtask {
		return g, nil
	}
	switch names := g.Subtasks(); {
	case name == "" || slices.Contains(names, name):
	case names == nil:
		return nil, fmt.Errorf("%s has no subtask %q, nor any other", g.file.Name, name)
	default:
		return nil, fmt.Errorf("%s has no subtask %q; it has %s", g.file.Name, name, strings.Join(names, ", "))
	}
	next := *g
	next.options.Subtask = name
	return next.compile()
}

// Constrain is Subtask and then Where, which is what the flags of those names ask for.
func (g *Grammar) Constrain(subtask string, where []string) (*Grammar, error) {
	g, err := g.Subtask(subtask)
	if err != nil {
		return nil, err
	}
	return g.Where(where...)
}

// Without returns g without the atoms of these Origins.
func (g *Grammar) Without(origins ...int) (*Grammar, error) {
	next := *g
	next.options.Omit = slices.Concat(g.options.Omit, origins)
	return next.compile()
}

// String returns canonical text that accepts the same inputs: the added
// constraints, and those of the chosen subtask, stand at its end.
func (g *Grammar) String() string {
	file := *g.file
	file.Decls = slices.Clone(file.Decls)
	for _, d := range g.file.Decls {
		if subtask, ok := d.(*syntax.Subtask); ok && subtask.Name == g.options.Subtask {
			file.Decls = append(file.Decls, subtask.Body...)
		}
	}
	file.Decls = append(file.Decls, g.options.Where...)
	return syntax.Format(&file)
}
