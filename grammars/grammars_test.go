package grammars_test

import (
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

func TestSourcesAreCommentedAndCanonical(t *testing.T) {
	if len(grammars.Names()) < 25 {
		t.Errorf("only %d grammars", len(grammars.Names()))
	}
	for _, name := range grammars.Names() {
		text, ok := grammars.Source(name)
		if !ok || !strings.HasPrefix(text, "// ") {
			t.Errorf("%s does not start with a comment", name)
		}
		file, errs := syntax.Parse(name, text)
		if errs != nil {
			t.Error(errs)
		} else if formatted := syntax.Format(file); formatted != text {
			t.Errorf("ccfg fmt would change %s to:\n%s", name, formatted)
		}
	}
	if _, ok := grammars.Source("missing"); ok {
		t.Error("found a grammar that does not exist")
	}
}
