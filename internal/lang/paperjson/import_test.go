package paperjson

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

var update = flag.Bool("update", false, "rewrite what testdata/habits.txt expects")

// A Habit is a case of testdata/habits.txt.
type Habit struct{ Name, Productions, Constraints, Want string }

// JSON puts each string on a line of its own, the first production on line 3.
func (h Habit) JSON() string {
	lines := func(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }
	data, _ := json.MarshalIndent(struct {
		Productions []string `json:"productions"`
		Constraints []string `json:"constraints"`
	}{lines(h.Productions), lines(h.Constraints)}, "", "")
	return string(data)
}

// Habits returns the cases, and the text above them.
func Habits(t testing.TB) (habits []Habit, preamble string) {
	data, err := os.ReadFile("testdata/habits.txt")
	if err != nil {
		t.Fatal(err)
	}
	cases := strings.Split(string(data), "=== ")
	for _, text := range cases[1:] {
		name, rest, _ := strings.Cut(text, "\n")
		parts := strings.Split(rest, "---\n")
		habits = append(habits, Habit{name, parts[0], parts[1], parts[2]})
	}
	return habits, cases[0]
}

func TestHabits(t *testing.T) {
	habits, updated := Habits(t)
	for _, h := range habits {
		file, list := Import("g", h.JSON())
		got := syntax.Format(file)
		for _, d := range list {
			got += fmt.Sprintf("! %d: %s%s\n", d.Line, map[bool]string{true: "warning: "}[d.Warning], d.Message)
		}
		if got != h.Want && !*update {
			t.Errorf("%s: got\n%swant\n%s", h.Name, got, h.Want)
		}
		updated += fmt.Sprintf("=== %s\n%s---\n%s---\n%s", h.Name, h.Productions, h.Constraints, got)
	}
	if *update {
		if err := os.WriteFile("testdata/habits.txt", []byte(updated), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFaultyJSON(t *testing.T) {
	for text, want := range map[string]string{
		"// from a model\n{}":                                   "g:1:1: this is not valid JSON.*no comments",
		`{"productions": ["<S>->1",]}`:                          "g:1:27: this is not valid JSON.*no comma",
		"{\n“productions”: []}":                                 "g:2:1: this is not valid JSON.*straight double quotes",
		`{"productions": ["<S>->1"]`:                            "g:1:26: this is not valid JSON.*",
		`{"productions": ["<S>->1"]}` + "\n{}":                  "g:2:1: this is not valid JSON.*JSON Lines",
		`{"name": "é", "grammar": null}`:                        `g:1:1: the JSON has no "productions".*`,
		`{"name": "é", "grammar": "<S>->1"}`:                    "g:1:26: expected an object.*",
		`{"productions": "<S>->1"}`:                             "g:1:17: expected a list of strings.*",
		`{"productions": ["<S>->1"], "constraints": [["n"]]}`:   "g:1:45: expected a string.*",
		`{"productions": ["<S>->1"], "Constraints": ["n<1"]}`:   `g:1:29: unknown key.*"constraints"`,
		`{"productions": ["<S>->1"], "productions": ["<S>->"]}`: "g:1:29: the key .* twice",
	} {
		_, list := Import("g", text)
		start, rest, _ := strings.Cut(want, ".*")
		if got := list.Error(); !Is(text) || len(list) != 1 || !strings.HasPrefix(got, start) || !strings.Contains(got[len(start):], rest) {
			t.Errorf("%s\n got %v\nwant %s", text, got, want)
		}
	}
}

func TestNodesPointIntoTheJSON(t *testing.T) {
	file, _ := Import("g", "{\"productions\":\n  [\"<S>->n\"],\n\"constraints\": [\"\", \"1<=n<=2\"]}")
	for n, want := range []string{"g:2:5", "g:3:22"} {
		syntax.Inspect(file.Decls[n], func(node syntax.Node) bool {
			if got := node.Position().String(); got != want {
				t.Errorf("%s is at %s, want %s", syntax.FormatNode(node), got, want)
			}
			return true
		})
	}
}

func TestLimits(t *testing.T) {
	var doubling strings.Builder
	for n := range 60 {
		fmt.Fprintf(&doubling, "<R%d>-><R%d> <s> <R%d>\n", n, n+1, n+1)
	}
	for name, h := range map[string]Habit{
		"calls that double": {Productions: doubling.String() + "<R60>->x", Constraints: "1<=x<=2"},
		"many productions":  {Productions: strings.Repeat("<S>->1\n", 5000)},
		"a long constraint": {Productions: "<S>->x", Constraints: strings.Repeat("x<", 900) + "1\n" + strings.Repeat("x,", 99) + "x<" + strings.Repeat("x,", 99) + "1"},
		"many copies":       {Productions: "<S>->" + strings.Repeat("x ", 400), Constraints: strings.Repeat("1<=x<=2\n", 400)},
	} {
		if _, list := Import("g", h.JSON()); !list.HasErrors() || !strings.Contains(list.Error(), "limit of") {
			t.Errorf("%s: got %.300v, want a limit named", name, list)
		}
	}
}
