package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A symbol is the name of a variable or a let.
type symbol struct {
	// proto holds the name's type, and stands for it until scopes are known.
	proto *program.Var
	kind  program.Kind
	vars  []*program.Var

	typing *typing
	let    *let // nil if it is printed
}

// declareNames gives each name its role and its number of subscripts.
func (c *compiler) declareNames() {
	c.symbols, c.indexNames = map[string]*symbol{}, map[string]diag.Pos{}
	var indices []*syntax.Ref
	counters := func(params []syntax.Expr) {
		for _, param := range params {
			if ref, ok := param.(*syntax.Ref); ok {
				indices = append(indices, ref)
			}
		}
	}
	syntax.Inspect(c.file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.BlockRule:
			counters(n.Params)
		case *syntax.ArrowRule:
			counters(n.Params)
		case *syntax.For:
			indices = append(indices, n.Index)
		case *syntax.Item:
			if n.Kind == syntax.VarItem {
				c.declare(n.Ref)
			}
		case syntax.Expr:
			return false
		}
		return true
	})
	for _, d := range c.file.Decls {
		if d, ok := d.(*syntax.Let); ok {
			c.declareLet(d)
		}
	}
	for _, ref := range indices {
		if s := c.symbols[ref.Name]; s != nil {
			c.errorf(ref.Pos, "a name has one role in a file; give the index another letter",
				"%s is an index here, but a variable on line %d", ref.Name, s.proto.Pos.Line)
		}
		c.indexNames[ref.Name] = ref.Pos
	}
}

func (c *compiler) declare(ref *syntax.Ref) *symbol {
	s := c.symbols[ref.Name]
	if s == nil {
		s = &symbol{proto: &program.Var{Name: ref.Name, Pos: ref.Pos, Dims: len(ref.Subs)}}
		c.symbols[ref.Name] = s
		c.declared = append(c.declared, s)
	}
	if len(ref.Subs) > maxDims {
		c.errorf(ref.Pos, "use fewer", "%s has more than the limit of %d subscripts", ref.Name, maxDims)
	} else if len(ref.Subs) != s.proto.Dims {
		c.wrongDims(ref, s, "a name has one number of subscripts in a file; use another name here")
	}
	return s
}

// maxDims leaves Expr.Strict a bit for each subscript.
const maxDims = 16

func (c *compiler) declareLet(d *syntax.Let) {
	known := c.symbols[d.Target.Name]
	if known != nil && known.let == nil {
		c.errorf(d.Target.Pos, "let names a value that is not printed; to fix a printed one, write a constraint with =",
			"%s is printed on line %d, so it cannot be a let", d.Target.Name, known.proto.Pos.Line)
		return
	}
	s := c.declare(d.Target)
	if s.let == nil {
		s.let = &let{}
	}
	if len(d.Target.Subs) == s.proto.Dims {
		s.let.defs = append(s.let.defs, d)
	}
}

func (c *compiler) wrongDims(ref *syntax.Ref, s *symbol, hint string) {
	c.errorf(ref.Pos, hint, "%s has %s here, but %s on line %d",
		ref.Name, plural(len(ref.Subs), "subscript"), plural(s.proto.Dims, "subscript"), s.proto.Pos.Line)
}

func (c *compiler) unknownName(ref *syntax.Ref) {
	names := make([]string, len(c.declared))
	for i, s := range c.declared {
		names[i], _ = s.proto.Written(nil)
	}
	hint := "a variable is a name that a rule prints or a let defines"
	flat := strings.NewReplacer("_", "", "{", "", "}", "").Replace(syntax.FormatExpr(ref))
	head := c.symbols[ref.Name[:len(ref.Name)-1]]
	switch near := diag.Nearest(ref.Name, names); {
	case c.symbols[flat] != nil:
		hint = fmt.Sprintf("did you mean %s? It is unrelated to %s", flat, syntax.FormatExpr(ref))
	case head != nil && head.proto.Dims == 1 && ref.Subs == nil:
		hint = fmt.Sprintf("did you mean %s_%s?", head.proto.Name, ref.Name[len(ref.Name)-1:])
	case ref.Subs == nil && slices.Contains([]string{"i", "j"}, ref.Name):
		hint = fmt.Sprintf("only a loop such as `for %s in 1..n:` or a run such as `a_1 ... a_n` counts; `repeat` has no index", ref.Name)
	case near != "":
		hint = fmt.Sprintf("did you mean %s?", near)
	case head != nil && c.symbols[ref.Name[len(ref.Name)-1:]] != nil:
		hint = fmt.Sprintf("for a product, write %s*%s", head.proto.Name, ref.Name[len(ref.Name)-1:])
	}
	c.errorf(ref.Pos, hint, "unknown name %s", ref.Name)
}

func plural(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
