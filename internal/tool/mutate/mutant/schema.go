package mutant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

// A schema is one program that holds many mutants, and is built once. Around
// each mutant it repeats the smallest region that can stand in a branch:
//
//	{if (ccfg_mutant == 7) {sum -= a;} else {sum += a;}}
//
// Whole statements are repeated, so no type needs to be known.

// SelectorVariable is the environment variable that holds the ID of the mutant
// to run. With 0, a schema behaves as the original.
const SelectorVariable = "CCFG_MUTANT"

// Marker and an ID are the file name by which a compiler's messages refer to a
// mutant in a schema.
const Marker = "ccfg_mutant_"

// A region is the bytes to repeat. It is empty if there is no such region.
type region struct {
	start, end int
	kind       regionKind
}

type regionKind int

const (
	statements regionKind = iota
	condition
	element // an integer in a global list, such as the steps on a grid
)

// Weight returns how many bytes a mutant adds to a schema, or 0 if it has to be
// built by itself, as one in a global declaration or a macro has.
func (m Mutant) Weight() int { return m.region.end - m.region.start }

func (s *source) regionOf(edit span) region {
	t := s.token(edit.from)
	st := t.statement
	if st == nil && s.isGlobalElement(edit) {
		return region{t.Start, t.End(), element}
	}
	if s.language == lexer.Python || s.language == lexer.Java || st == nil ||
		t.function != nil && s.has(t.function.header, "constexpr consteval") {
		return region{}
	}
	if st.from < 2 {
		return region{} // before the place of the prelude
	}
	if st.condition.holds(edit) {
		start, end := s.bytes(st.condition)
		return region{start, end, condition}
	}
	repeated := st.span
	if st.kind == declaring {
		repeated.to = st.blockEnd
	}
	if s.language == lexer.Go && s.at(repeated.to-1) == ";" {
		repeated.to--
	}
	// A label cannot be defined twice, nor a case moved into a branch.
	for _, other := range s.statements {
		if other.kind != label {
			continue
		}
		isOwnCase := s.is(other.from, "case default") && other.parent != nil && repeated.from < other.parent.from
		namesLoop := s.language == lexer.Go && other.to == repeated.from && !s.is(other.from, "case default")
		if repeated.holds(other.span) && !isOwnCase || namesLoop {
			return region{}
		}
	}
	start, end := s.bytes(repeated)
	return region{start: start, end: end}
}

// isGlobalElement relies on C++, unlike C, letting any expression initialise a global.
func (s *source) isGlobalElement(edit span) bool {
	list := s.token(edit.from).parent
	if s.language != lexer.CPP || edit.to != edit.from+1 || s.kind(edit.from) != lexer.Number || s.at(list) != "{" {
		return false
	}
	for s.at(s.token(list).parent) == "{" {
		list = s.token(list).parent
	}
	return slices.ContainsFunc(s.declarations, func(d declaration) bool {
		whole := span{d.typ.from, s.find(span{d.typ.from, s.codeEnd}, "; {")}
		return s.token(d.typ.from).parent == none && s.mentions(d.typ, "int long ll") && !s.has(d.typ, "constexpr") &&
			s.is(whole.to-1, "= ]") && whole.from < list && list < s.find(span{whole.to, s.codeEnd}, ";")
	})
}

func outerFirst(a, b Mutant) int {
	return cmp.Or(a.region.start-b.region.start, b.region.end-a.region.end)
}

// keepNested clears the regions that cross others, as they can where macros or
// errors unbalance the brackets.
func keepNested(mutants []Mutant) {
	var ends []int
	for _, m := range slices.SortedStableFunc(slices.Values(mutants), outerFirst) {
		for len(ends) > 0 && ends[len(ends)-1] <= m.region.start {
			ends = ends[:len(ends)-1]
		}
		if len(ends) > 0 && ends[len(ends)-1] < m.region.end || m.Start < m.region.start || m.region.end < m.End {
			mutants[m.ID-1].region = region{}
		} else {
			ends = append(ends, m.region.end)
		}
	}
}

// Schema returns a C, C++ or Go program that holds mutants of positive weight.
func (p *Program) Schema(mutants []Mutant) string {
	w := &schemaWriter{Program: p, pending: slices.SortedStableFunc(slices.Values(mutants), outerFirst), dialect: cDialect}
	start := p.source.prelude
	if p.Language == lexer.Go {
		w.dialect = goDialect
		_, start = p.source.bytes(one(1)) // after "package main"
	}
	w.out.WriteString(p.Text[:start] + w.prelude)
	w.original(start, len(p.Text))
	w.out.WriteString(w.postlude)
	return w.out.String()
}

// A dialect has the text that a language needs in a schema.
type dialect struct {
	prelude, postlude string
	marked            string // a format of a mutant's ID and text
	// What stands before and after the original, by the kind of region. The
	// first is a format of a mutant's ID and its marked text.
	around [3][2]string
}

// The prelude must survive any macro and include no header, whose names could
// clash with the program's; hence the second name for getenv.
var cDialect = dialect{
	prelude: `
#define CCFG_QUOTE(x) #x
#define CCFG_SYMBOL(prefix, name) CCFG_QUOTE(prefix) name
extern char *ccfg_getenv(const char *) __asm__(CCFG_SYMBOL(__USER_LABEL_PREFIX__, "getenv"));
static unsigned ccfg_mutant;
__attribute__((constructor(101))) static void ccfg_select(void) {
	const char *ccfg_digit = ccfg_getenv("` + SelectorVariable + `");
	for (; ccfg_digit && *ccfg_digit; ccfg_digit++) ccfg_mutant = ccfg_mutant * 10 + (*ccfg_digit - '0');
}
`,
	marked: "\n#line 1 \"" + Marker + "%d\"\n%s\n#line 1 \"original\"\n",
	around: [3][2]string{
		statements: {"{if (ccfg_mutant == %d) {%s} else {", "}}"},
		condition:  {"(ccfg_mutant == %d ? (%s) ? 1 : 0 : (", ") ? 1 : 0)"},
		element:    {"(ccfg_mutant == %d ? %s : ", ")"},
	},
}

var goDialect = dialect{
	prelude:  `; import (ccfg_os "os"; ccfg_strconv "strconv")`,
	postlude: "\nvar ccfg_mutant, _ = ccfg_strconv.Atoi(ccfg_os.Getenv(\"" + SelectorVariable + "\"))\n",
	marked:   "/*line " + Marker + "%d:1*/%s /*line original:1*/",
	around: [3][2]string{
		statements: {"{if ccfg_mutant == %d {%s} else {", "}}"},
		condition:  {"(ccfg_mutant == %[1]d && (%[2]s) || ccfg_mutant != %[1]d && (", "))"},
	},
}

type schemaWriter struct {
	*Program
	dialect
	pending []Mutant
	out     strings.Builder
}

// original writes some of the text, with a branch for each mutant in it.
func (w *schemaWriter) original(start, end int) {
	for len(w.pending) > 0 && w.pending[0].region.start < end {
		m := w.pending[0]
		w.pending = w.pending[1:]
		r := m.region
		w.out.WriteString(w.Text[start:r.start])
		fmt.Fprintf(&w.out, w.around[r.kind][0], m.ID, fmt.Sprintf(w.marked, m.ID, w.excerpt(m, r.start, r.end)))
		w.original(r.start, r.end)
		w.out.WriteString(w.around[r.kind][1])
		start = r.end
	}
	w.out.WriteString(w.Text[start:end])
}

// InPackage returns a Java mutant moved to a package, so that one run of the
// compiler can build many. It keeps the line numbers.
func (p *Program) InPackage(m Mutant, name string) string {
	start := 0
	if s := p.source; s.at(0) == "package" {
		_, start = s.bytes(span{0, s.find(span{0, len(s.tokens)}, ";") + 1})
	}
	return "package " + name + ";" + p.excerpt(m, min(start, m.Start), len(p.Text))
}
