package main

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/tool/problem"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

type initCmd struct {
	Name  string `arg:"" optional:"" help:"A shipped grammar or worked problem, or a folder that has your statement and solutions."`
	Out   string `short:"o" default:"." placeholder:"DIR" help:"The folder to write into (default: this one)."`
	Force bool   `help:"Replace files that exist, and keep those in DIR/ccfg-kept."`
	List  bool   `help:"List the shipped grammars and worked problems."`
}

func (*initCmd) Help() string {
	return `Writes problem.ccfg and ccfg.yaml; a worked problem also brings its statement and solutions. With no name, it writes them for the statement and the solutions that are in the folder, or else lists what is shipped.

Examples:

    ccfg init tree
    ccfg gen --size small
    ccfg init .`
}

const grammarFile = "problem.ccfg"

func (c *initCmd) Run(ctx context.Context) error {
	name := strings.TrimSuffix(c.Name, ".ccfg")
	if info, err := os.Stat(c.Name); err == nil && info.IsDir() && !slices.Contains(starterNames(), name) {
		c.Out = c.Name
		return c.adopt(ctx, problem.SurveyOf(c.Out))
	}
	isNew := c.Force || !exists(filepath.Join(c.Out, problem.FileName))
	if c.Name == "" && !c.List && isNew {
		if s := problem.SurveyOf(c.Out); s.Solutions != nil && s.Grammar+s.Statement.Path != "" {
			return c.adopt(ctx, s)
		}
	}
	if c.Name == "" || c.List {
		return listStarters()
	}
	files, err := starter(name)
	if err != nil {
		return err
	}
	if files[problem.FileName] == nil && !exists(filepath.Join(c.Out, problem.FileName)) {
		s := problem.SurveyOf(c.Out)
		s.Grammar = grammarFile
		files[problem.FileName] = []byte(s.String())
	}
	return c.write(ctx, files)
}

// adopt writes the problem file of a folder that is under way. If that has no grammar, the statement gives one.
func (c *initCmd) adopt(ctx context.Context, s *problem.Survey) error {
	files := map[string][]byte{}
	var unfinished error
	if s.Grammar == "" && s.Statement.Path == "" {
		return fmt.Errorf("%s has no statement and no grammar; ccfg init --list shows the shipped ones", c.Out)
	} else if s.Grammar == "" {
		result, err := translateStatement(ctx, s.Statement.Text, translator.Options{Engine: translator.Rules})
		if s.Grammar = grammarFile; result != nil {
			warnOfDoubts(result)
			files[grammarFile] = []byte(result.Source)
		}
		if err != nil {
			unfinished = fmt.Errorf("%s: %w\nwrite the grammar in %s yourself", s.Statement.Path, err, grammarFile)
		}
	}
	files[problem.FileName] = []byte(s.String())
	if err := c.write(ctx, files); err != nil {
		return err
	}
	if s.Solutions != nil {
		note("the verdicts in " + problem.FileName + " are guessed from the solutions' names; ccfg build checks them")
	}
	return unfinished
}

func (c *initCmd) write(ctx context.Context, files map[string][]byte) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if err := atomicfile.Vacant(filepath.Join(c.Out, name)); err != nil && !c.Force {
			return err
		}
	}
	update, err := folder.Begin(c.Out, c.Force)
	if err != nil {
		return err
	}
	defer update.Close()
	update.Shared = true
	for _, name := range names {
		if err := update.Write(name, files[name]); err != nil {
			return err
		}
	}
	warnings, err := update.Commit(ctx)
	if err != nil {
		return err
	}
	warn(warnings)
	for _, name := range names {
		fmt.Println(update.Path(name))
	}
	return nil
}

func workedProblems() []string {
	files, _ := fs.Glob(grammars.FS(), "problems/*/"+grammarFile) // fails only on a malformed pattern
	for i, file := range files {
		files[i] = path.Base(path.Dir(file))
	}
	return files
}

func starterNames() []string { return slices.Concat(grammars.Names(), workedProblems()) }

// starter returns the files of a shipped grammar or worked problem, by name.
func starter(name string) (map[string][]byte, error) {
	if !slices.Contains(starterNames(), name) {
		return nil, fmt.Errorf("no shipped grammar is named %q; choose one of %s", name, strings.Join(starterNames(), ", "))
	}
	if text, ok := grammars.Source(name); ok {
		return map[string][]byte{grammarFile: []byte(text)}, nil
	}
	dir := path.Join("problems", name)
	entries, err := fs.ReadDir(grammars.FS(), dir)
	files := map[string][]byte{}
	for _, entry := range entries {
		if err == nil && !entry.IsDir() {
			files[entry.Name()], err = fs.ReadFile(grammars.FS(), path.Join(dir, entry.Name()))
		}
	}
	return files, err
}

func listStarters() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, name := range starterNames() {
		files, err := starter(name)
		if err != nil {
			return err
		}
		summary, _, _ := strings.Cut(strings.TrimPrefix(string(files[grammarFile]), "// "), "\n")
		if len(files) > 1 {
			summary = "(worked problem) " + summary
		}
		fmt.Fprintf(table, "%s\t%s\n", name, summary)
	}
	return table.Flush()
}
