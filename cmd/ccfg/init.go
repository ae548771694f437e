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
)

type initCmd struct {
	Name  string `arg:"" optional:"" help:"A shipped grammar or worked problem. Without it, they are listed."`
	Out   string `short:"o" default:"." placeholder:"DIR" help:"The folder to write into (default: this one)."`
	Force bool   `help:"Replace files that exist, and keep those in DIR/ccfg-kept."`
}

func (*initCmd) Help() string {
	return `Writes problem.ccfg; a worked problem also brings its statement and solutions.

Example:

    ccfg init tree
    ccfg gen problem.ccfg --size small`
}

const problemFile = "problem.ccfg"

func (c *initCmd) Run(ctx context.Context) error {
	if c.Name == "" {
		return listStarters()
	}
	files, err := starter(strings.TrimSuffix(c.Name, ".ccfg"))
	if err != nil {
		return err
	}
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
	files, _ := fs.Glob(grammars.FS(), "problems/*/"+problemFile) // fails only on a malformed pattern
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
		return map[string][]byte{problemFile: []byte(text)}, nil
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
		summary, _, _ := strings.Cut(strings.TrimPrefix(string(files[problemFile]), "// "), "\n")
		if len(files) > 1 {
			summary = "(worked problem) " + summary
		}
		fmt.Fprintf(table, "%s\t%s\n", name, summary)
	}
	return table.Flush()
}
