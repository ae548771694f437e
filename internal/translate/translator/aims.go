package translator

import (
	"context"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

// withSoundAims returns source without the aims that do not generate, and a warning for each.
// An aim changes no verdict, so a poor one is no reason to lose a grammar.
func withSoundAims(ctx context.Context, source string) (kept string, warnings []string) {
	file, faults := syntax.Parse("grammar", source)
	if faults.HasErrors() || len(file.WithoutAims().Decls) == len(file.Decls) {
		return source, nil
	}
	g, err := core.FromSyntax(file)
	if err != nil {
		return source, nil
	}
	sound := *file
	sound.Decls = slices.DeleteFunc(slices.Clone(file.Decls), func(d syntax.Decl) bool {
		aim, isAim := d.(*syntax.Aim)
		if !isAim {
			return false
		}
		_, err := recipe.Recipe{Aim: aim.Name, Size: draw.Small, MaxBytes: smallestInputBytes, Patience: 10}.Draw(ctx, g)
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("the aim %s is left out, since it does not generate: %s", aim.Name, llm.OneLine(err.Error())))
		}
		return err != nil
	})
	if warnings == nil {
		return source, nil
	}
	return syntax.Format(&sound), warnings
}
