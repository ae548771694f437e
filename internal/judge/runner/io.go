package runner

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// IO says how solutions get their input and give their output. As on a judge, each
// run has a scratch folder. Only an executable or a command with no named files runs
// in the current one, since it may need any file there.
type IO struct {
	InputFile, OutputFile string     // in the scratch folder; "" is the standard stream
	Interactor            Interactor // or nil
	// Warn, if set, is told of a program that seems to want a file that is not named.
	Warn func(message string)

	examined sync.Map // the names of programs
	folders  scratchPool
}

// check refuses names that are not those of two files in one folder.
func (io *IO) check() error {
	if io == nil {
		return nil
	}
	if io.Interactor != nil && io.hasFiles() {
		return errors.New("an interactive solution uses the standard streams, so it can have no input or output file")
	}
	for _, name := range []string{io.InputFile, io.OutputFile} {
		if name != "" && (name == "." || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`)) {
			return fmt.Errorf("%s is not a plain name, such as input.txt; each run gets its own such file", name)
		}
	}
	if io.InputFile != "" && strings.EqualFold(io.InputFile, io.OutputFile) {
		return fmt.Errorf("the input and the output cannot both be %s", io.InputFile)
	}
	return nil
}

func (io *IO) hasFiles() bool { return io != nil && io.InputFile+io.OutputFile != "" }

func (io *IO) isNamed(name string) bool {
	return strings.EqualFold(name, io.InputFile) || strings.EqualFold(name, io.OutputFile)
}

// AsReference returns a copy of p that may use the standard streams in place of the
// named files. That suits a program that only gives answers and is never judged.
func (p *Program) AsReference() *Program {
	p = p.WithEnv()
	p.eitherWay = true
	return p
}

// folder returns where a run takes place, or "" if it needs no folder of its own.
func (p *Program) folder() (dir string, release func(), err error) {
	switch {
	case p.confine != nil:
		return tidy.TempDir("", "ccfg-run-")
	case p.io.hasFiles() || p.io != nil && p.language != "":
		s, err := p.io.folders.take()
		return s.dir, func() { p.io.folders.give(s) }, err
	}
	return "", nil, nil
}

// furnish fills a run's scratch folder, and points the job at the named files.
func (p *Program) furnish(j *job) error {
	for name, data := range p.dataFiles {
		path := filepath.Join(j.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o700)); err != nil {
			return err
		}
	}
	for _, target := range p.links {
		name := filepath.Base(target)
		link := filepath.Join(j.dir, name)
		// Windows grants symbolic links to few users, and hard ones only within a drive.
		if os.Symlink(target, link) != nil && os.Link(target, link) != nil && slices.Contains(wordsOf(p.Name), name) {
			return fmt.Errorf("cannot link to %s from a scratch folder; give its full path", name)
		}
	}
	if p.io.OutputFile != "" {
		j.outputFile = filepath.Join(j.dir, p.io.OutputFile)
	}
	if p.io.InputFile == "" {
		return nil
	}
	input := j.input
	if !p.eitherWay {
		j.input = nil
	}
	return os.WriteFile(filepath.Join(j.dir, p.io.InputFile), input, 0o600)
}

// collect takes the output from its file. It fails a run that put its output elsewhere,
// or else two such programs would agree on nothing.
func (p *Program) collect(j *job, r *Result) error {
	printed := len(r.Output) > 0
	if j.outputFile == "" {
		if r.Verdict != OK || printed {
			return nil
		}
		if name := p.written(j.dir); name != "" {
			r.Verdict = WrongAnswer
			r.Detail = "it prints nothing, but writes " + name + "; if the problem says so, pass --output-file " + name
		}
		return nil
	}
	// A link could lead a confined program's output to one of the user's files.
	if info, err := os.Lstat(j.outputFile); err == nil && info.Mode().IsRegular() {
		if err := atomicfile.WriteBytes(filepath.Join(j.dir, rand.Text()), room[:], false); err != nil {
			return err
		}
		file, err := os.Open(j.outputFile)
		if err != nil {
			return err
		}
		r.Output, err = readRange(file, 0, min(info.Size(), j.limits.Output))
		return errors.Join(err, file.Close())
	}
	if r.Verdict != OK || printed && p.eitherWay {
		return nil
	}
	r.Verdict, r.Detail = WrongAnswer, "it does not write "+p.io.OutputFile
	if name := p.written(j.dir); name != "" {
		r.Detail += ", but " + name
	} else if printed {
		r.Detail += ", but prints to standard output"
	}
	return nil
}

// dataFiles reads the files beside a source that it names in quotes, such as a table.
// It leaves out what looks like a test, which the program would take for the one at hand.
func (io *IO) dataFiles(source SourceFile) map[string][]byte {
	files := map[string][]byte{}
	if source.Dir == "" {
		return files
	}
	for _, match := range literal().FindAllSubmatch(source.Text, -1) {
		name := filepath.Clean(string(match[1]) + string(match[2]))
		if io.isNamed(name) || looksLikeTest(filepath.Base(name)) || !filepath.IsLocal(name) {
			continue
		}
		if data, ok := readIfSmall(filepath.Join(source.Dir, name)); ok {
			files[name] = data
		}
	}
	return files
}

// links lists what a command finds in its scratch folder: all of the current folder
// but the named files, and those that look like a test's unless the command names them.
// It would read such a file for the test at hand, or write over it.
func (io *IO) links(command string) (targets []string, err error) {
	if !io.hasFiles() {
		return nil, nil
	}
	if err := io.check(); err != nil {
		return nil, err
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(here)
	for _, entry := range entries {
		name := entry.Name()
		isWanted := entry.IsDir() || name == "a.out" || strings.Contains(command, name) || !looksLikeTest(name)
		if isWanted && !io.isNamed(name) {
			targets = append(targets, filepath.Join(here, name))
		}
	}
	return targets, err
}
