//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

// TestDocs runs the commands of each page in order, in a folder that starts with
// a copy of grammars/. They are the lines of `sh` blocks, which must succeed, and
// the "$ " lines of `console` blocks, which may also report a finding. A command
// that ends in "# exits N" must do that. Comments in a page steer the test:
//
//	<!-- file: NAME -->      saves the next block
//	<!-- not run: WHY -->    skips the next block
//	<!-- output: checked --> requires each command of the next block to print what is shown below it,
//	                         but for spacing and times; "..." stands for anything
//	<!-- needs: PROGRAM... -->
//	<!-- setup: COMMAND -->  runs a command that the reader need not see
func TestDocs(t *testing.T) {
	t.Parallel()
	root := testenv.Root(t)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	readme, _ := filepath.Glob(filepath.Join(root, "README.md"))
	for _, page := range slices.Concat(readme, pages) {
		t.Run(strings.TrimSuffix(filepath.Base(page), ".md"), func(t *testing.T) {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			s := newShell(t)
			if err := os.CopyFS(filepath.Join(s.dir, "grammars"), grammars.FS()); err != nil {
				t.Fatal(err)
			}
			follow(s, string(text))
		})
	}
}

var (
	step = regexp.MustCompile("(?ms)^<!-- (file|not run|output|needs|setup): (.*?) -->$|^```(\\w*)[^\n]*\n(.*?)^```$")
	// These act on the clone. TestInstall covers the ones that users need.
	onTheClone = regexp.MustCompile(`^(?:\w+=\S+ )*(?:go |git clone|cd ccfg-go|\.ci/run)`)
	exits      = regexp.MustCompile(`# exits (\d+)`)
	compiled   = regexp.MustCompile(`\.(?:cpp|py)\b`)
)

func follow(s *shell, page string) {
	file, skip, isChecked := "", false, false
	for _, m := range step.FindAllStringSubmatch(page, -1) {
		directive, argument, language, block := m[1], m[2], m[3], m[4]
		switch {
		case directive == "needs":
			s.needs(strings.Fields(argument)...)
		case directive == "setup":
			runCommand(s, argument, false)
		case skip:
		case file != "":
			s.write(file, block)
		case language == "sh" || language == "bash" || language == "console":
			for _, command := range commandsOf(s, block, language == "console") {
				output := runCommand(s, command.text, language == "console" && !isChecked)
				if isChecked && !shownAs(command.shown).MatchString(strings.Join(strings.Fields(output), " ")) {
					s.t.Fatalf("%s does not print what the page shows:\n%s", command.text, command.shown)
				}
			}
		}
		isChecked = directive == "output"
		if file, skip = "", directive == "not run"; directive == "file" {
			file = argument
		}
	}
}

// A command has the lines that a page shows below it.
type command struct{ text, shown string }

var seconds = regexp.MustCompile(`(>|over )?\d+\\\.\d\d s`)

func shownAs(shown string) *regexp.Regexp {
	pattern := regexp.QuoteMeta(strings.Join(strings.Fields(shown), " "))
	pattern = seconds.ReplaceAllLiteralString(pattern, `(>|over )?\d+\.\d\d s`)
	pattern = regexp.MustCompile(` ?\\\.\\\.\\\. ?`).ReplaceAllLiteralString(pattern, `.*`)
	return regexp.MustCompile(`\A` + pattern + `\z`)
}

// commandsOf splits a block where bash finds a command complete.
func commandsOf(s *shell, block string, prompted bool) []command {
	var commands []command
	pending := ""
	for line := range strings.Lines(block) {
		line, hasPrompt := strings.CutPrefix(line, "$ ")
		if pending == "" && prompted && !hasPrompt {
			if commands != nil {
				commands[len(commands)-1].shown += line
			}
			continue
		}
		pending += line
		if complaint, _ := s.try("bash -n <<'END OF COMMAND'\n" + pending + "END OF COMMAND"); complaint == "" && !strings.HasSuffix(line, "\\\n") {
			commands, pending = append(commands, command{text: strings.TrimSpace(pending)}), ""
		}
	}
	if pending != "" {
		s.t.Fatalf("bash cannot read %q", pending)
	}
	return commands
}

func runCommand(s *shell, command string, mayFind bool) (output string) {
	if onTheClone.MatchString(command) {
		return ""
	}
	if dir, ok := strings.CutPrefix(command, "cd "); ok && !strings.Contains(dir, " ") {
		s.dir = filepath.Join(s.dir, dir)
		return ""
	}
	for _, extension := range compiled.FindAllString(command, -1) {
		s.needs(map[string]string{".cpp": "g++", ".py": "python3"}[extension])
	}
	want := 0
	if m := exits.FindStringSubmatch(command); m != nil {
		want, _ = strconv.Atoi(m[1])
		mayFind = false
	}
	output, status := s.try(command)
	s.t.Logf("$ %s\n%.2000s", command, output)
	if status != want && (status != 1 || !mayFind) {
		s.t.Fatalf("exit status %d, want %d", status, want)
	}
	return output
}
