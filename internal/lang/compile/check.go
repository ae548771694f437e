package compile

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/script"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A check is what is kept of a `check` for the test of its variables' ranges.
type check struct {
	uses []diag.Pos // where it first reads each of its Script's Vars
}

// splitCheck returns nil after an error.
func (c *compiler) splitCheck(d *syntax.Check) *piece {
	source, errs := script.Parse(d.Source, d.SourcePos)
	if c.addErrors(errs); source == nil {
		return nil
	}
	before := c.errors
	s := &program.Script{Source: d.Source}
	p := &piece{check: &check{}, Atom: program.Atom{Pos: d.Pos, Text: "check " + d.OneLine()}}
	types := make([]script.Type, len(source.Names))
	constants := make([]any, len(source.Names))
	for k, name := range source.Names {
		symbol := c.symbols[name.Name]
		switch {
		case symbol == nil:
			c.unknownInCheck(name)
		case symbol.state() != nil:
			c.errorf(name.Pos, "state this as an ordinary constraint", "%s is changed in place, so a check cannot see all of it", name.Name)
		case c.isConstant(symbol):
			value := c.constant(symbol)
			if n, fits := value.Num.Int64(); value.Op == program.OpString {
				types[k].String, constants[k] = true, value.Text
			} else if constants[k] = n; !fits {
				c.errorf(name.Pos, hintNoCheck, "%s is not an integer of 64 bits, which is all that a check computes with", name.Name)
			}
		case symbol.kind == program.Rational:
			c.errorf(name.Pos, hintNoCheck, "%s may be a fraction, and a check computes only with integers", name.Name)
		default:
			types[k] = script.Type{Dims: symbol.proto.Dims, String: symbol.kind == program.Textual}
			s.Vars, p.check.uses = append(s.Vars, symbol.proto), append(p.check.uses, name.Pos)
		}
	}
	if c.errors > before {
		return nil
	}
	holds, errs := source.Compile(types)
	if c.addErrors(errs); c.errors > before {
		return nil
	}
	if s.Holds = holds; len(s.Vars) < len(constants) {
		s.Holds = func(values []any, interrupt func() error) (bool, int64, error) {
			all := slices.Clone(constants)
			for k := range all {
				if all[k] == nil {
					all[k], values = values[0], values[1:]
				}
			}
			return holds(all, interrupt)
		}
	}
	p.Test = &expr{Op: program.OpScript, Kind: program.Boolean, Script: s}
	return p
}

const hintNoCheck = "state this as an ordinary constraint, whose arithmetic is exact at any size"

func (c *compiler) unknownInCheck(name script.Name) {
	if base, _, ok := strings.Cut(name.Name, "_"); ok && c.symbols[base] != nil {
		c.errorf(name.Pos, "a check sees the whole array, from 0: "+base+"[0], all("+base+", # > 0)", "unknown name %s", name.Name)
	} else {
		c.unknownName(&syntax.Ref{At: syntax.At{Pos: name.Pos}, Name: name.Name})
	}
}

func (c *compiler) addErrors(list diag.List) {
	for _, d := range list {
		if c.list = append(c.list, d); !d.Warning {
			c.errors++
		}
	}
}
