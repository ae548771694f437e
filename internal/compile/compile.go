// Package compile turns a syntax tree into a program.
package compile

import (
	"github.com/ccfg-lang/ccfg-go/internal/diag"
	"github.com/ccfg-lang/ccfg-go/internal/program"
	"github.com/ccfg-lang/ccfg-go/internal/syntax"
)

// Options change which constraints apply.
type Options struct {
	Where   []syntax.Decl // further constraints
	Subtask string        // the subtask whose constraints are added, or ""
	Omit    []int         // the Origins of atoms to leave out
}

// File compiles a grammar. The program is nil if the list holds an error.
func File(file *syntax.File, _ Options) (*program.Program, diag.List) {
	var list diag.List
	list.Errorf(file.Position(), "", "the compiler is not written yet")
	return nil, list
}
