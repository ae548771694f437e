package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// Which files a program uses is told from their names. The first pattern finds those that
// may be a test's, in a source or in a binary.
var (
	quotedName = lazy.Regexp(`(?i)["'\x00]([\w.-]*\.(?:in|inp|out|ans|txt|dat))["'\x00]`)
	literal    = lazy.Regexp(`(?m)^\s*#\s*include.*|"([^"\n]{1,200})"|'([^'\n]{1,200})'`)
	inputName  = lazy.Regexp(`(?i)\.inp?$|^(in|inp|input)\d*(\.|$)`)
	outputName = lazy.Regexp(`(?i)\.(out|ans)$|^(out|output|ans|answer)\d*(\.|$)`)
	logName    = lazy.Regexp(`(?i)\.(log|err)$|^(log|err|error|stderr|debug)s?(\.|$)`)
	// With these a program reads its input and leaves no trace in the stream's position.
	readsUnseen = lazy.Regexp(`\bmmap\s*\(|/dev/stdin|/dev/fd/0`)
)

func looksLikeTest(name string) bool {
	return inputName().MatchString(name) || outputName().MatchString(name)
}

// written returns a file that the program made in its folder, other than a log, or "".
func (p *Program) written(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		_, copied := p.dataFiles[name]
		linked := slices.ContainsFunc(p.links, func(target string) bool { return filepath.Base(target) == name })
		if entry.Type().IsRegular() && !copied && !linked && !p.io.isNamed(name) && !logName().MatchString(name) {
			return name
		}
	}
	return ""
}

// examine warns if a program's first run ignores a standard stream, and its text names a
// file instead. That is no proof, so the verdict stands. Later runs may be of mutants.
func (p *Program) examine(input []byte, r Result) {
	if p.io == nil || p.io.Warn == nil || len(input) == 0 {
		return
	}
	if _, seen := p.io.examined.LoadOrStore(p.Name, true); seen {
		return
	}
	deaf := p.io.InputFile == "" && !r.readInput
	mute := p.io.OutputFile == "" && len(r.Output) == 0 && r.Verdict == OK
	if !deaf && !mute {
		return
	}
	text := p.Code()
	deaf = deaf && !readsUnseen().Match(text)
	for _, match := range quotedName().FindAllSubmatch(text, -1) {
		name := string(match[1])
		if name[0] == '.' {
			name = "NAME" + name // the program adds the problem's name
		}
		const warning = "warning: %s %s, and names the file %s; if the problem has that file, pass --%s-file %[3]s"
		switch isOutput := outputName().MatchString(name); {
		case deaf && !isOutput && !logName().MatchString(name):
			deaf = false
			p.io.Warn(fmt.Sprintf(warning, p.Name, "does not read its standard input", name, "input"))
		case mute && isOutput:
			mute = false
			p.io.Warn(fmt.Sprintf(warning, p.Name, "prints nothing", name, "output"))
		}
	}
}

// mostBytes bounds a file that is read only because a program names it.
const mostBytes = 64 << 20

func readIfSmall(path string) (data []byte, ok bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > mostBytes {
		return nil, false
	}
	data, err := os.ReadFile(path)
	return data, err == nil
}

// Code returns the program's source, or else the files that its command names.
func (p *Program) Code() []byte {
	if p.source != nil {
		return p.source
	}
	var text []byte
	for _, word := range slices.Compact(append([]string{p.Name}, wordsOf(p.Name)...)) {
		data, _ := readIfSmall(word)
		text = append(text, data...)
	}
	return text
}

func wordsOf(command string) []string {
	return strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\"'", r) })
}

// NamedFile returns the input or output file that p's text names, or "". The extension
// alone counts, since a program may add it to the problem's name.
func (p *Program) NamedFile() string {
	if !p.io.hasFiles() {
		return ""
	}
	text := string(p.Code())
	for _, name := range []string{p.io.InputFile, p.io.OutputFile} {
		extension := filepath.Ext(name)
		if name != "" && strings.Contains(text, name) ||
			extension != "" && (strings.Contains(text, extension+`"`) || strings.Contains(text, extension+"'")) {
			return name
		}
	}
	return ""
}
