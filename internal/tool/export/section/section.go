// Package section writes a statement's input format and constraints from a
// grammar, in the words that a setter would use.
//
// Sentences are built as spans of prose, mathematics and code, and only the last
// step knows the format. All that a grammar's author chose freely (literals,
// classes, checks, the names of subtasks) goes into code spans, so it stays text.
package section

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// LaTeX returns the section without its "Input" heading. It needs amsmath and
// no other package. The file must be one that compiles.
func LaTeX(file *syntax.File) string { return render(describe(file), latex{}) }

// Markdown is like LaTeX, with mathematics between dollar signs.
func Markdown(file *syntax.File) string { return render(describe(file), markdown{}) }

// A block is a paragraph, a heading or an item, with the list that follows it.
type block struct {
	heading bool
	text    text
	items   []block
}

type describer struct {
	blocks map[string][]*syntax.BlockRule
	arrows map[string][]*syntax.ArrowRule
	nouns  map[string]noun // of every variable
	// referenced lists the rules that the text has mentioned by name.
	referenced []string
	inlining   map[string]bool
	inlined    int
	testCases  bool
}

func describe(file *syntax.File) []block {
	// A tree built in code may lack the parentheses that its text has.
	file, _ = syntax.Parse(file.Name, syntax.Format(file.WithoutAims()))
	d := &describer{
		blocks:   map[string][]*syntax.BlockRule{},
		arrows:   map[string][]*syntax.ArrowRule{},
		nouns:    map[string]noun{},
		inlining: map[string]bool{},
	}
	var rules []string
	var subtasks []*syntax.Subtask
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *syntax.BlockRule:
			rules, d.blocks[decl.Name] = append(rules, decl.Name), append(d.blocks[decl.Name], decl)
		case *syntax.ArrowRule:
			rules, d.arrows[decl.Name] = append(rules, decl.Name), append(d.arrows[decl.Name], decl)
		case *syntax.Subtask:
			subtasks = append(subtasks, decl)
		case *syntax.Constraint:
			d.noteTypes(decl.X)
		}
	}
	syntax.Inspect(file, d.noteVariable)
	syntax.Inspect(file, d.completeIndices)
	if rules == nil {
		return nil
	}
	doc := d.input(rules[0])
	if items := d.constraints(file.Decls); items != nil {
		list := block{items: items}
		if d.testCases {
			list.text = say("A constraint on the values of a test case holds in each test case.")
		}
		doc = append(doc, block{heading: true, text: say("Constraints")}, list)
	}
	if subtasks != nil {
		list := block{text: say("Each subtask adds its own constraints to those above.")}
		for _, subtask := range subtasks {
			list.items = append(list.items, block{text: say("Subtask %s:", code(subtask.Name)), items: d.constraints(subtask.Body)})
		}
		doc = append(doc, block{heading: true, text: say("Subtasks")}, list)
	}
	return doc
}

func (d *describer) input(start string) []block {
	doc := d.statements(d.expandStart(start), true)
	var definitions []block
	for n := 0; n < len(d.referenced); n++ { // it grows meanwhile
		definitions = append(definitions, d.define(d.referenced[n])...)
	}
	if definitions != nil {
		doc = append(doc, block{text: say("The parts in angle brackets are these:"), items: definitions})
	}
	return append(doc, block{text: say("Unless stated otherwise, values are integers, and those on one line are separated by single spaces.")})
}

// reference returns the name of a rule, and sees to it that the rule is defined.
func (d *describer) reference(name string, args []syntax.Expr) text {
	if !slices.Contains(d.referenced, name) {
		d.referenced = append(d.referenced, name)
	}
	if name == "" {
		name = "input"
	}
	return formula(`\langle \mathrm{` + name + "}" + subscript(args) + ` \rangle`)
}

// define spells out a rule that has no plainer description.
func (d *describer) define(name string) (items []block) {
	for _, rule := range d.blocks[name] {
		items = append(items, block{text: say("%s stands for these lines:", d.reference(name, rule.Params)), items: d.statements(d.expand(rule.Body), false)})
	}
	for _, rule := range d.arrows[name] {
		var alts []text
		for _, alt := range rule.Alts {
			alts = append(alts, d.derivation(alt))
		}
		item := block{text: say("%s is %s.", d.reference(name, rule.Params), alts[0])}
		if len(alts) > 1 {
			item.text = say("%s is one of:", d.reference(name, rule.Params))
			for _, alt := range alts {
				item.items = append(item.items, block{text: alt})
			}
		}
		items = append(items, item)
	}
	return items
}

// derivation describes an alternative of an arrow rule, whose separators are explicit.
func (d *describer) derivation(alt *syntax.Alt) text {
	var parts []text
	for _, item := range alt.Items {
		switch item.Kind {
		case syntax.SpaceItem:
			parts = append(parts, say("a space"))
		case syntax.NewlineItem:
			parts = append(parts, say("a line break"))
		case syntax.GroupItem:
			parts = append(parts, d.group(item))
		case syntax.RegexItem:
			parts = append(parts, matching(item))
		case syntax.EmptyItem:
		default:
			parts = append(parts, d.template([]*syntax.Item{item}))
		}
	}
	if parts == nil {
		return say("empty")
	}
	return join(parts, ", then ")
}

func (d *describer) group(item *syntax.Item) text {
	var alts []text
	for _, alt := range item.Alts {
		alts = append(alts, d.derivation(alt))
	}
	body := alts[0]
	if len(alts) > 1 {
		body = say("(either %s)", join(alts, "; or "))
	} else if len(item.Alts[0].Items) > 1 {
		body = say("(%s)", body)
	}
	return say(map[byte]string{'?': "optionally ", '*': "zero or more times ", '+': "one or more times "}[item.Repeat]+"%s", body)
}

func matching(regex *syntax.Item) text {
	return say("a string that matches the regular expression %s", value(regex.Regex.Args[0]))
}

// hasGroup reports whether a rule needs more words than a line's form has.
func hasGroup(rule *syntax.ArrowRule) bool {
	return slices.ContainsFunc(rule.Alts[0].Items, func(item *syntax.Item) bool { return item.Kind == syntax.GroupItem })
}
