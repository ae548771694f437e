// Package layers tests the shape of the tree: which package may import which, and
// that docs/architecture.md lists them all.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

const module = "github.com/ccfg-lang/ccfg-go/"

// layers are the folders under internal/. Each may import itself and those before it.
var layers = []string{"base", "lang", "engine", "input", "judge", "translate", "tool", "testing"}

// imports maps each package of the module to what it imports, test files aside.
// Our own are named by their folder. It reads the files of every system, which
// `go list` would not.
func imports(t *testing.T) map[string][]string {
	tree := os.DirFS(testenv.Root(t))
	all := map[string][]string{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) != ".go":
			return nil
		}
		pkg := path.Dir(name)
		if _, known := all[pkg]; !known {
			all[pkg] = nil
		}
		if strings.HasSuffix(name, "_test.go") {
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported := strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if !slices.Contains(all[pkg], imported) {
				all[pkg] = append(all[pkg], imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(all["cmd/ccfg"]) == 0 {
		t.Fatal("found no imports of the command")
	}
	return all
}

// layerOf returns the place in layers of one of our packages, or -1.
func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(pkg+"/", "internal/"+layer+"/") })
}

func isInternal(pkg string) bool { return strings.HasPrefix(pkg+"/", "internal/") }

func TestImportsGoDownTheLayers(t *testing.T) {
	all := imports(t)
	for pkg, list := range all {
		if !isInternal(pkg) {
			continue
		}
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in none of the layers %v", pkg, layers)
			continue
		}
		for _, imported := range list {
			if _, ours := all[imported]; ours && !isInternal(imported) {
				t.Errorf("%s imports the public package %s", pkg, imported)
			} else if layerOf(imported) > layerOf(pkg) {
				t.Errorf("%s imports %s, which is in a later layer", pkg, imported)
			}
		}
	}
}

func TestTheCommandLinksNothingThatIsForTests(t *testing.T) {
	all := imports(t)
	for reached := []string{"cmd/ccfg"}; len(reached) > 0; reached = reached[1:] {
		pkg := reached[0]
		for _, imported := range all[pkg] {
			if imported == "testing" || strings.HasPrefix(imported, "pgregory.net/rapid") {
				t.Errorf("%s brings %s into the command", pkg, imported)
			}
			reached = append(reached, imported)
		}
		delete(all, pkg)
	}
}

// listed returns the packages in the first column of the table under each layer's heading.
func listed(page string) []string {
	_, section, _ := strings.Cut(page, "\n## Packages\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var packages []string
	layer := ""
	for line := range strings.Lines(section) {
		if heading, ok := strings.CutPrefix(line, "### "); ok {
			layer = strings.Trim(heading, "`/\n")
		} else if row, ok := strings.CutPrefix(line, "| `"); ok && layer != "" {
			names, _, _ := strings.Cut(row, "|")
			for name := range strings.SplitSeq(names, ",") {
				packages = append(packages, path.Join("internal", layer, strings.Trim(name, "` ")))
			}
		}
	}
	return packages
}

func TestTheArchitectureGuideListsEveryPackage(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	all, inGuide := imports(t), listed(string(page))
	for pkg := range all {
		if isInternal(pkg) && !slices.Contains(inGuide, pkg) {
			t.Errorf("docs/architecture.md lacks %s in the table of its layer", pkg)
		}
	}
	for _, pkg := range inGuide {
		if _, exists := all[pkg]; !exists {
			t.Errorf("docs/architecture.md lists %s, which does not exist", pkg)
		}
	}
}
