package mutant

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

// A mutant in code that cannot change the output survives every test, and so
// says nothing about them. This file finds such code.

func (s *source) freeze(in span) { s.each(in, func(t *token) { t.frozen = true }) }

// freezeScaffolding freezes assertions, debugging, tuning and imports.
func (s *source) freezeScaffolding() {
	const (
		statements = "assert static_assert throw raise panic import from global nonlocal pass defer fallthrough"
		effects    = "sync_with_stdio exceptions reserve freopen setvbuf setrecursionlimit stack_size " +
			"cerr clog stderr Stderr debug dbg srand SetGCPercent SetMaxStack Buffer"
		arguments = "setprecision precision exit Exit BufferedReader BufferedWriter BufferedInputStream " +
			"BufferedOutputStream NewReaderSize NewWriterSize ParseInt ParseFloat"
	)
	for _, st := range s.statements {
		switch f := s.token(st.from).function; {
		case st.kind == label, s.is(st.from, statements):
			s.freeze(st.span)
		case st.kind != simple:
			if s.mentions(st.header, "__name__") {
				s.freeze(st.header)
			}
		case s.has(st.span, effects) || s.is(st.from, "cin cout") && s.has(st.span, "tie"),
			s.is(st.from, "print fprintf fmt") && s.mentions(st.span, "stderr Stderr"),
			s.at(st.from) == "System" && s.at(st.from+2) == "err":
			s.freeze(st.span)
		case s.at(st.from) == "return" && s.kind(st.from+1) == lexer.Number && s.at(st.from+2) == ";" && f != nil && f.name == "main" && s.isC():
			s.freeze(one(st.from + 1)) // an exit status
		}
	}
	for i := range s.tokens {
		switch {
		case s.at(i+1) == "(" && s.is(i, arguments):
			s.freeze(s.inside(i + 1))
		case s.language == lexer.CPP && s.at(i) == "operator":
			s.freeze(one(i + 1))
		case s.tokens[i].statement == nil && s.is(i, "import static_assert"):
			s.freeze(span{i, s.find(span{i, len(s.tokens)}, ";")})
		}
	}
}

// A definition is code that runs only if other code names it.
type definition struct {
	span
	name string
}

// freezeUnused freezes the parts of a contestant's template that this program
// does not use, directly or through one another.
func (s *source) freezeUnused() {
	definitions := s.definitions()
	byName := map[string][]span{}
	owned := make([]bool, len(s.tokens))
	for _, d := range definitions {
		byName[d.name] = append(byName[d.name], d.span)
		for i := d.from; i < d.to; i++ {
			owned[i] = true
		}
	}
	var pending []int
	for i := range s.tokens {
		if !owned[i] {
			pending = append(pending, i)
		}
	}
	for len(pending) > 0 {
		t := s.tokens[pending[len(pending)-1]]
		pending = pending[:len(pending)-1]
		names := []string{t.Text}
		if t.Kind == lexer.String && s.language == lexer.Python {
			names = names[:0] // the fields of an f-string are code
			for _, field := range lexer.Scan(lexer.Python, strings.NewReplacer(`"`, " ", "'", " ", "#", " ").Replace(t.Text)) {
				names = append(names, field.Text)
			}
		}
		for _, name := range names {
			for _, used := range byName[name] {
				for i := used.from; i < used.to; i++ {
					pending = append(pending, i)
				}
			}
			delete(byName, name)
		}
	}
	for _, unused := range byName {
		for _, d := range unused {
			s.freeze(d)
		}
	}
}

func (s *source) definitions() []definition {
	var all []definition
	for name, macro := range s.macros {
		all = append(all, definition{macro, name})
	}
	for _, f := range s.functions {
		if !s.calledImplicitly(f) {
			all = append(all, definition{f.span, f.name})
		}
	}
	for i := 0; i < s.codeEnd; i++ {
		t := s.tokens[i]
		isGlobal := t.function == nil && (t.statement == nil || t.statement.parent == nil)
		if !isGlobal || i > 0 && !s.is(i-1, "; { }") || t.parent != none && s.at(t.parent) != "{" {
			continue
		}
		whole := span{i, s.find(span{i, s.codeEnd}, "; { }")}
		equals := s.find(whole, "=")
		// An initialiser with a call may have effects.
		isPlain := equals < whole.to && !s.has(whole, ",") && !s.mentions(whole, "(") && s.isName(equals-1)
		switch {
		case s.at(whole.to) == "{":
		case s.at(i) == "typedef":
			all = append(all, definition{whole, s.at(whole.to - 1)})
		case isPlain && (s.language != lexer.Python || equals == i+1):
			name := equals - 1
			if s.language == lexer.Go && s.is(i, "const var") {
				name = i + 1
			}
			all = append(all, definition{whole, s.at(name)})
		}
	}
	return all
}

// calledImplicitly reports whether the language or its library may call a
// function that the program never names.
func (s *source) calledImplicitly(f *function) bool {
	switch s.language {
	case lexer.Java:
		return f.name == "main" || !s.has(f.header, "static private")
	case lexer.Go:
		return among(f.name, "main init") || s.at(f.from+1) == "("
	case lexer.Python:
		st := s.token(f.from).statement
		return st.parent != nil || slices.ContainsFunc(s.statements, func(before *statement) bool {
			return before.to == f.from-1 && s.at(before.from) == "@"
		})
	default:
		return among(f.name, "main operator begin end swap") || s.types[f.name]
	}
}
