// Package compile turns a syntax tree into a program.
//
// The first half knows only names. It declares and types them (names.go,
// types.go), expands the rules into a layout (rules.go, expand.go, calls.go) and
// splits the constraints (split.go). Its expressions refer to one prototype Var
// for each name.
//
// The second half knows places. It gives each binding a scope and a Var
// (vars.go), makes a copy of each constraint for each scope in which its names
// meet (instance.go), and finds the earliest point of the layout at which each
// can be decided (plan.go).
package compile

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

type (
	expr  = program.Expr
	index = program.Index
	block = program.Block
)

// Options change which constraints apply.
type Options struct {
	Where   []syntax.Decl // further constraints
	Subtask string        // the subtask whose constraints are added, or ""
	Omit    []int         // the Origins of atoms to leave out

	// ForSampler adds the marked lines of package program, and rules out the words that no input can hold.
	// Only then may there be an Aim, or Draw lines.
	ForSampler bool
	Aim        string
	Draw       []*syntax.Draw
}

// Limits on a grammar. Each is far above what a problem needs, and keeps a
// phase that is worse than linear under a second.
const (
	maxRules    = 1000
	maxItems    = 20_000 // in the layout, with the rules inlined
	maxBindings = 500    // of one name; they are compared in pairs
	maxAtoms    = 50_000
	maxArgument = 1000 // parts of a call's subscript, which inlining can double at each level
	maxWeight   = 1_000_000_000
)

type compiler struct {
	file    *syntax.File
	options Options
	list    diag.List
	errors  int // how many of list are not warnings
	program *program.Program

	symbols    map[string]*symbol
	declared   []*symbol
	indexNames map[string]diag.Pos
	indexCount int
	foldedBits int

	scripts []atom

	aimer
	expander
	scheduler
}

// File compiles a grammar. The program is nil if the list holds an error.
// Every subtask is checked, whichever is chosen.
func File(file *syntax.File, options Options) (*program.Program, diag.List) {
	c := newCompiler(file, options)
	if c.compile(); c.errors == 0 {
		c.fixWidths()
		c.checkScripts()
	}
	if c.errors > 0 {
		return nil, c.list
	}
	return c.program, c.list
}

func newCompiler(file *syntax.File, options Options) *compiler {
	return &compiler{file: file, options: options, program: &program.Program{Name: file.Name}}
}

func (c *compiler) compile() {
	if c.adoptAim(); c.errors > 0 && c.aimLines != nil {
		return
	}
	c.declareNames()
	c.declareHidden()
	if c.declareStates(); !c.checkEmptyBraces() {
		return
	}
	c.inferTypes()
	c.translateLets()
	before := c.errors
	c.expandRules()
	sound := c.errors == before
	c.readAim()
	pieces := c.splitConstraints()
	if c.errors == 0 && c.start != nil {
		c.placeHidden(pieces)
		c.moveDefined(pieces)
	}
	if sound && c.start != nil && (c.errors == 0 || c.hidden == nil) {
		c.schedule(pieces)
	}
}

func (c *compiler) schedule(pieces []*piece) {
	c.placeReads()
	c.placeLets()
	before := c.errors
	c.resolveLayout()
	c.checkBindings()
	if c.errors == before {
		c.scheduleLets()
		c.scheduleLayout()
	}
	atoms := c.instantiate(pieces)
	if c.errors == before {
		c.scheduleAtoms(atoms)
	}
	if c.errors == 0 {
		c.finish()
	}
}

func (c *compiler) errorf(at diag.Pos, hint, format string, args ...any) {
	c.errors++
	// Inlining repeats an error for each copy.
	if len(c.list) < maxItems {
		c.list.Errorf(at, hint, format, args...)
	}
}

// newIndex numbers indices in the order of their making, so an inner loop's is the greater.
func (c *compiler) newIndex(name string, scope *program.Scope) *index {
	c.indexCount++
	return &index{ID: c.indexCount, Name: name, Scope: scope}
}
