package suite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// readHints takes the samples and the words from the files and the solution.
func (s *shared) readHints(ctx context.Context, g *core.Grammar) error {
	o := s.options
	var code []byte
	if o.Jury != nil {
		code = o.Jury.Solution.Code()
	}
	s.dictionary = guide.Words(code, g.String(), o.Statement.Text)
	// A sample need not meet what was added to the grammar, and an example may have been cut out wrongly.
	isNarrowed := g.Options().Subtask != "" || g.Options().Where != nil
	for _, file := range o.Samples {
		if err := s.readSample(ctx, g, file.Path, file.Text, !isNarrowed && !o.Apart); err != nil {
			return err
		}
	}
	for i, example := range statement.Parse(o.Statement.Text).Examples {
		name := fmt.Sprintf("example %d of %s", i+1, o.Statement.Path)
		if err := s.readSample(ctx, g, name, example.Input, false); err != nil {
			return err
		}
	}
	return nil
}

func (s *shared) readSample(ctx context.Context, g *core.Grammar, name, text string, mustBeValid bool) error {
	input, err := match.Fix(ctx, g.Program(), []byte(text))
	_, isInvalid := errors.AsType[*match.Error](err)
	switch {
	case isInvalid && mustBeValid:
		return fmt.Errorf("the grammar does not accept the sample %s: %w", name, err)
	case isInvalid && !s.options.Apart:
		s.warnf("%s is left out, since the grammar does not accept it: %v", name, err)
	case isInvalid:
	case err != nil:
		return err
	case !slices.ContainsFunc(s.samples, func(other []byte) bool { return bytes.Equal(other, input) }):
		s.samples = append(s.samples, input)
	}
	return nil
}

// addSamples gives them to the top folder. They count in the subtasks that they meet, as any test does.
func (p *planner) addSamples(ctx context.Context) error {
	if p.folder != p.suite.Folders[0] {
		return nil
	}
	for _, input := range p.samples {
		d, err := p.given(ctx, input, "sample", !p.options.Apart)
		if err != nil {
			return err
		}
		if d.kind = sample; p.options.Apart {
			p.owners[d.digest] = &Folder{}
			continue
		}
		if err := p.solve(ctx, d); err != nil {
			return err
		}
		p.add(d)
	}
	return nil
}

// ownSamples returns those that are valid in the folder.
func (p *planner) ownSamples(ctx context.Context) [][]byte {
	return slices.DeleteFunc(slices.Clone(p.samples), func(input []byte) bool {
		return match.Run(ctx, p.grammar.Program(), bytes.NewReader(input), match.Options{}) != nil
	})
}
