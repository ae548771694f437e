// Package hunt asks a language model for repaired variants of a program, as
// TrickCatcher does. Starting from the program gives more right variants than
// starting from the statement alone; the diversity oracle makes up for the bugs
// that they inherit.
package hunt

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

// A Variant is one answer of the model.
type Variant struct {
	File    string // a name to save it under
	Text    string // empty if there was no answer
	Dropped string // why it is of no use, if it is not
}

const instructions = `You review solutions to programming contest problems. The solution that you are shown passed some tests, but it may still be wrong.
Work out what the statement asks. Check the solution against it, with care for the smallest and largest inputs, special cases, overflow and rounding.
Then reply with a complete corrected program in the same language, in one code block. It must read standard input and write standard output, and use nothing else.`

// Ask returns count variants of a source, with repeats and empty answers marked as dropped.
func Ask(ctx context.Context, model llm.Model, statement string, source runner.SourceFile, count, jobs int) ([]Variant, error) {
	language, extension := string(source.Language), filepath.Ext(source.Name)
	question := "The statement:\n" + llm.Fence("", statement) + "\nThe solution:\n" + llm.Fence(language, string(source.Text))
	bar := progress.Start("variants", count)
	defer bar.Done()

	var variants []Variant
	first := map[string]string{normalize(string(source.Text)): "the program"}
	err := parallel.Ordered(ctx, jobs, parallel.Shard{}.Below(count), func(ctx context.Context, k int) (Variant, error) {
		v := Variant{File: fmt.Sprintf("variant-%02d%s", k+1, extension)}
		reply, err := model.Ask(ctx, llm.Prompt(instructions, question, k))
		if err == nil {
			v.Text, err = llm.Code(reply, language, strings.TrimPrefix(extension, "."), aliases[source.Language])
		}
		if errors.Is(err, llm.ErrNoAnswer) {
			v.Text, v.Dropped, err = "", err.Error(), nil
		}
		return v, err
	}, func(_ int, v Variant) error {
		bar.Add(1)
		if key := normalize(v.Text); v.Dropped == "" {
			if earlier, repeated := first[key]; repeated {
				v.Dropped = "the same as " + earlier
			} else {
				first[key] = v.File
			}
		}
		variants = append(variants, v)
		return nil
	})
	return variants, err
}

// aliases are the other names that models give a language's code blocks.
var aliases = map[runner.Language]string{
	runner.C: "c", runner.CPP: "c++", runner.Python: "python3", runner.Go: "golang", runner.Java: "java", runner.Rust: "rust",
}

// normalize drops blank lines and trailing spaces. Indentation means something in Python.
func normalize(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// Build builds the variants that are still of use, and marks those that do not
// build. The programs are named as files of dir.
func Build(ctx context.Context, builder *runner.Builder, variants []Variant, dir string, jobs int) ([]*runner.Program, error) {
	var programs []*runner.Program
	err := parallel.Ordered(ctx, jobs, parallel.Shard{}.Below(len(variants)), func(ctx context.Context, k int) (*runner.Program, error) {
		v := &variants[k]
		if v.Dropped != "" {
			return nil, nil
		}
		program, err := builder.Build(ctx, runner.SourceFile{Name: filepath.Join(dir, v.File), Text: []byte(v.Text)})
		if _, broken := errors.AsType[*runner.CompileError](err); broken {
			v.Dropped, err = "it does not build", nil
		}
		return program, err
	}, func(_ int, program *runner.Program) error {
		if program != nil {
			programs = append(programs, program.AsReference())
		}
		return nil
	})
	return programs, err
}
