package suite

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/judge/classes"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
)

// maxLabel keeps a file's name readable when it comes from a long constraint.
const maxLabel = 40

// labelOf names the test that is made for a target.
func labelOf(t coverage.Target) string {
	switch t.Kind {
	case coverage.Least:
		return Slug(t.Var.Name + " min")
	case coverage.Greatest:
		return Slug(t.Var.Name + " max")
	case coverage.Fewest:
		return "fewest-passes"
	case coverage.Most:
		return "most-passes"
	}
	return Slug(t.Text)
}

// Slug turns text into a part of a file name that every system and shell takes as it is.
func Slug(text string) string {
	spelled := strings.NewReplacer("<=", " le ", ">=", " ge ", "!=", " ne ", "<", " lt ", ">", " gt ", "=", " eq ", " - ", " minus ", " + ", " plus ").Replace(text)
	words := strings.FieldsFunc(strings.ToLower(spelled), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	return strings.TrimRight(slug[:min(len(slug), maxLabel)], "-")
}

// fileName numbers a test so that the order of names is the order of the plan.
func fileName(folder string, number, count int, label string) string {
	return path.Join(folder, fmt.Sprintf("%0*d-%s.in", max(2, len(strconv.Itoa(count))), number, label))
}

// labelOfChoice names a small test that the search has chosen.
func labelOfChoice(c *guide.Candidate, why guide.Reason) string {
	switch {
	case c.Class == "":
		return string(c.Origin) + "-small"
	case why == guide.ForClass:
		return Slug(nameOf(c.Class))
	case why == guide.ForPath:
		return "rare-path"
	}
	return "rare-output"
}

func nameOf(class classes.Class) string {
	return "answer " + strings.NewReplacer(classes.MinusOne, "minus 1", " + ", " and ").Replace(string(class))
}
