// Package editors holds the TextMate grammar, and the VS Code extension around it.
package editors

import (
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/parser"
)

// The grammar has only "match" rules, in what Oniguruma and RE2 share, so a few
// lines of Go can apply it as an editor does.
type rule struct {
	Name, Match string
	Captures    map[string]struct{ Name string }
	re          *regexp.Regexp
}

func load[T any](t *testing.T, path string) (v T) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func loadRules(t *testing.T) []rule {
	rules := load[struct{ Patterns []rule }](t, "ccfg.tmLanguage.json").Patterns
	for i := range rules {
		rules[i].re = regexp.MustCompile(rules[i].Match)
	}
	return rules
}

// scopes returns the scope of each byte of a line. The earliest match wins, and then the first rule.
func scopes(rules []rule, line string) []string {
	scopes := make([]string, len(line))
	for at := 0; at < len(line); {
		var best rule
		var found []int
		for _, r := range rules {
			if m := r.re.FindStringSubmatchIndex(line[at:]); m != nil && (found == nil || m[0] < found[0]) && (at == 0 || r.Match[0] != '^') {
				best, found = r, m
			}
		}
		if found == nil {
			break
		}
		for group := range len(found) / 2 {
			name := best.Name + best.Captures[strconv.Itoa(group)].Name
			for i := found[2*group]; i < found[2*group+1]; i++ {
				scopes[at+i] = name
			}
		}
		at += found[1]
	}
	return scopes
}

func TestScopes(t *testing.T) {
	rules := loadRules(t)
	for _, c := range []struct{ line, part, scope string }{
		{`c = "//" // why`, `"//"`, "string.quoted"},
		{`c = "//" // why`, `// why`, "comment"},
		{`s in [/"\]]+ if t`, `[/"\]]+`, "string.regexp"},
		{`s in [/"\]]+ if t`, `if`, "keyword.control"},
		{`    for i in 1..n:`, `..`, "keyword.operator"},
		{`<T_i> -> <T_i-1> <s> a_i`, `<s>`, "constant.character"},
		{`<T_i> -> <T_i-1> <s> a_i`, `_i-1`, "variable.parameter"},
		{`1<N<=2.5e3`, `N`, "variable.other"},
		{`1<N<=2.5e3`, `2.5e3`, "constant.numeric"},
		{`sum + simple_directed(1..n, u_i, v_i)`, `sum`, "variable.other"},
		{`sum + simple_directed(1..n, u_i, v_i)`, `simple_directed`, "support.function"},
		{`subtask 1-small:`, `1-small`, "entity.name.section"},
		{`inputs <= index`, `inputs`, "variable.other"},
		{`where <= 1`, `where`, "invalid"},
	} {
		from := strings.Index(c.line, c.part)
		for _, got := range scopes(rules, c.line)[from : from+len(c.part)] {
			if !strings.HasPrefix(got, c.scope) {
				t.Errorf("in %s, %s is %q, want %s", c.line, c.part, got, c.scope)
				break
			}
		}
	}
}

func TestScopesAgreeWithTheParser(t *testing.T) {
	rules := loadRules(t)
	allowed := map[parser.Kind]*regexp.Regexp{
		parser.Name:     regexp.MustCompile(`^variable|^string.regexp`), // [n] looks like a class
		parser.Literal:  regexp.MustCompile(`^constant.numeric|^string.quoted|^variable.parameter|^keyword.operator\.ccfg`),
		parser.Function: regexp.MustCompile(`^support.function`),
		parser.Pattern:  regexp.MustCompile(`^string.regexp`),
		parser.Call:     regexp.MustCompile(`^punctuation.definition.tag`),
	}
	for _, name := range grammars.Names() {
		text, _ := grammars.Source(name)
		file, err := parser.Parse(name, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(text, "\n")
		file.Inspect(func(n parser.Node) bool {
			at := n.Position()
			line := lines[at.Line-1]
			got := scopes(rules, line)[len(string([]rune(line)[:at.Column-1]))]
			if want := allowed[n.Kind()]; want != nil && !want.MatchString(got) {
				t.Errorf("%v: the %s %v is %q", at, n.Kind(), n, got)
			}
			return true
		})
	}
}

func TestExtensionNamesItsFiles(t *testing.T) {
	extension := load[struct {
		Contributes struct {
			Languages []struct{ Configuration string }
			Grammars  []struct{ ScopeName, Path string }
		}
	}](t, "package.json").Contributes
	if got := load[struct{ ScopeName string }](t, extension.Grammars[0].Path).ScopeName; got != extension.Grammars[0].ScopeName {
		t.Errorf("the grammar's scope is %q, but the extension asks for %q", got, extension.Grammars[0].ScopeName)
	}
	if got := load[struct{ Comments struct{ LineComment string } }](t, extension.Languages[0].Configuration).Comments.LineComment; got != "//" {
		t.Errorf("the line comment is %q", got)
	}
}

func TestEveryBuiltinIsColouredAsAFunction(t *testing.T) {
	rules := loadRules(t)
	for _, b := range builtin.All() {
		for _, scope := range scopes(rules, b.Name+"(x)")[:len(b.Name)] {
			if scope != "support.function.ccfg" {
				t.Fatalf("ccfg.tmLanguage.json lacks %v: it is coloured as %q", b, scope)
			}
		}
	}
}
