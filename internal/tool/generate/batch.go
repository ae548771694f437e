package generate

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
)

// A Batch says which inputs to make, and where they go.
type Batch struct {
	Count int
	Shard parallel.Shard
	// Dir gets the inputs as 1.in, 2.in and so on. If it is "", no file is written.
	Dir      string
	Force    bool // replace files that exist
	KeepText bool // report each input's text, and show no progress
	Jobs     int

	bar *progress.Bar
}

// Run makes the inputs, reports each in order, and returns warnings. A batch that replaces
// nothing adds its files one by one. Any other changes the folder only once it is whole.
func (b Batch) Run(ctx context.Context, generate Generator, report func(Input) error) ([]string, error) {
	if !b.KeepText {
		b.bar = progress.Start("gen", b.Shard.Size(b.Count))
		defer b.bar.Done()
	}
	inputs, answers, err := b.existing()
	switch {
	case err != nil:
		return nil, err
	case len(inputs) > 0 && !b.Force:
		return nil, &atomicfile.ExistsError{Path: inputs[0]}
	case len(inputs)+len(answers) > 0 && b.Force:
		return b.replace(ctx, generate, report)
	}
	var warnings []string
	if len(answers) > 0 {
		warnings = append(warnings, folder.StaleWarning(answers))
	}
	return warnings, b.add(ctx, generate, report)
}

// existing returns the files that have the names of the batch's inputs, and of their answers.
func (b Batch) existing() (inputs, answers []string, err error) {
	if _, err := os.Stat(b.Dir); err != nil {
		return nil, nil, nil
	}
	if err := folder.Recover(b.Dir); err != nil {
		return nil, nil, err
	}
	for k := range b.Shard.Below(b.Count) {
		if atomicfile.Vacant(b.path(k)) != nil {
			inputs = append(inputs, b.path(k))
		}
		for _, answer := range folder.Answers(b.path(k)) {
			if atomicfile.Vacant(answer) != nil {
				answers = append(answers, answer)
			}
		}
	}
	return inputs, answers, nil
}

func (b Batch) add(ctx context.Context, generate Generator, report func(Input) error) error {
	if b.Dir == "" {
		return b.each(ctx, generate, func(_ int, fill filler) error { return fill(io.Discard) }, report)
	}
	if err := os.MkdirAll(b.Dir, 0o777); err != nil {
		return err
	}
	return b.each(ctx, generate, func(k int, fill filler) error {
		return marking(b.path(k), fill, func(fill filler) error { return atomicfile.Write(b.path(k), false, fill) })
	}, report)
}

func (b Batch) replace(ctx context.Context, generate Generator, report func(Input) error) ([]string, error) {
	update, err := folder.Begin(b.Dir, true)
	if err != nil {
		return nil, err
	}
	defer update.Close()
	update.Shared = b.Shard.Count > 1

	var batch []Input
	textless := b // a whole batch may not fit in memory
	textless.KeepText = false
	err = textless.each(ctx, generate, func(k int, fill filler) error {
		stage := func(fill filler) error { return update.Fill(b.name(k), fill) }
		return marking(update.StagedPath(b.name(k)), fill, stage)
	}, func(made Input) error {
		batch = append(batch, made)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, made := range batch {
		if ctx.Err() == nil && isMarked(made.File) {
			update.Claim(filepath.Base(made.File))
		}
	}
	warnings, err := update.Commit(ctx)
	for i := 0; i < len(batch) && err == nil; i++ {
		err = b.reportFile(batch[i], report)
	}
	return warnings, err
}

func (b Batch) reportFile(made Input, report func(Input) error) error {
	if b.KeepText {
		text, err := os.ReadFile(made.File)
		if err != nil {
			return err
		}
		made.Text = string(text)
	}
	return report(made)
}

// A filler writes one input.
type filler = func(io.Writer) error

// each calls save on several inputs at once, and report on each in order.
func (b Batch) each(ctx context.Context, generate Generator,
	save func(int, filler) error, report func(Input) error,
) error {
	work := func(ctx context.Context, k int) (made Input, err error) {
		err = save(k, func(w io.Writer) (err error) {
			var text strings.Builder
			if b.KeepText {
				w = io.MultiWriter(w, &text)
			}
			made, err = generate(ctx, w, k)
			made.Text = text.String()
			return err
		})
		if b.Dir != "" {
			made.File = b.path(k)
		}
		return made, err
	}
	return parallel.Ordered(ctx, b.Jobs, b.Shard.Below(b.Count), work, func(_ int, made Input) error {
		b.bar.Add(1)
		return report(made)
	})
}

// name is that of file k, padded so that the names sort in order.
func (b Batch) name(k int) string { return fmt.Sprintf("%0*d.in", len(strconv.Itoa(b.Count)), k+1) }

func (b Batch) path(k int) string { return filepath.Join(b.Dir, b.name(k)) }
