package mutate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/process"
	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

// A trial runs a project's own tests on versions of one of its files.
//
// Each job has a copy of the project, since tests write files too. Go code that
// cannot be tested in a copy is tested in place, under an overlay.
type trial struct {
	*Subject
	*project
	command string
	log     func(string)

	limits  runner.Limits
	goFlags string
	overlay bool
	temp    string
	free    chan string // the folders of the jobs that are idle
	builds  []string    // tells whether the file compiles, unless it is nil
}

// ScoreCommand scores a shell command, such as a project's unit tests, by the mutants of a file on which it fails.
// Of the options' limits, those that are zero follow from what the command uses on the original.
func ScoreCommand(ctx context.Context, path, command string, o Options, log func(string)) (*Summary, error) {
	program, err := Read(path, true)
	if err != nil {
		return nil, err
	}
	o.Jobs = max(o.Jobs, 1)
	t := &trial{Subject: &Subject{Program: program, Path: path, options: o}, command: command, log: log}
	if t.language, _ = runner.LanguageOf(path); len(t.chosen()) == 0 {
		return nil, fmt.Errorf("%s has nothing to mutate", path)
	}
	if t.project, err = findProject(path, t.language == runner.Go); err != nil {
		return nil, err
	}
	unlisted := t.list()
	var remove func()
	if t.temp, remove, err = tidy.TempDir("", "ccfg-mutate-"); err != nil {
		return nil, err
	}
	defer remove()
	if err := t.prepare(ctx, unlisted); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	result := &Result{}
	if err := t.sortOut(ctx, t.share(), result, t.fateOf); err != nil {
		return nil, err
	}
	return t.Summarize(result, nil), nil
}

// prepare finds a way in which the command passes on the original and sees the mutants.
func (t *trial) prepare(ctx context.Context, unlisted error) error {
	given := t.options.Limits
	t.limits = runner.Limits{Time: cmp.Or(given.Time, time.Hour), Memory: cmp.Or(given.Memory, 16<<30), Output: cmp.Or(given.Output, 1<<30)}
	if t.language == runner.Go {
		// The setting may come from `go env -w`. Neither an old result nor a word from vet may decide a mutant's fate.
		flags, _ := exec.CommandContext(ctx, "go", "env", "GOFLAGS").Output()
		t.goFlags = cmp.Or(string(bytes.TrimSpace(flags)), os.Getenv("GOFLAGS")) + " -count=1 -vet=off"
	}
	var used runner.Result
	err := unlisted
	if err == nil {
		used, err = t.admit(ctx)
	}
	if inCopy := err; err != nil && t.language == runner.Go {
		t.overlay = true
		if used, err = t.admit(ctx); err == nil {
			reason, _, _ := strings.Cut(inCopy.Error(), "\n")
			t.log("the tests run in place, under an overlay, so any files that they write stay there. In a copy: " + strings.TrimSuffix(reason, ":"))
		}
	}
	if err != nil {
		return err
	}
	t.builds = map[runner.Language][]string{
		runner.Go: {"go", "build", "-o", os.DevNull}, runner.C: {"cc", "-fsyntax-only", filepath.Base(t.file)}, runner.CPP: {"c++", "-fsyntax-only", filepath.Base(t.file)},
	}[t.language]
	if built, err := t.compiles(ctx, t.folder(0), t.Text); err != nil || !built {
		t.builds = nil // it needs flags that only the command knows
	}
	t.openJobs(ctx)
	// A build cache may have spared the original what a mutant needs.
	t.limits.Time = cmp.Or(given.Time, 4*max(used.CPU, used.Wall)+5*time.Second)
	t.limits.Memory = cmp.Or(given.Memory, 4*used.Memory+runner.DefaultMemory)
	return nil
}

func (t *trial) folder(job int) string {
	return filepath.Join(t.temp, fmt.Sprint(job), filepath.Base(t.root))
}

// admit requires that the command passes with the original, and fails with a file that is not code.
func (t *trial) admit(ctx context.Context) (runner.Result, error) {
	used, err := t.test(ctx, t.folder(0), t.Text)
	if err != nil {
		return used, err
	}
	if used.Verdict != runner.OK {
		const shown = 20
		output := bytes.TrimSpace(runner.LastLines(slices.Concat(used.Output, used.Stderr), shown))
		return used, fmt.Errorf("the test command fails with %s unchanged (%s):\n%s", t.Path, used.Summary(), output)
	}
	broken, err := t.test(ctx, t.folder(0), t.Text+"\n) not code (\n")
	if err == nil && broken.Verdict == runner.OK {
		err = fmt.Errorf("the test command passes even if %s is broken. It must build and test that file, and name the project's files by relative paths", t.Path)
	}
	return used, err
}

// openJobs allows several jobs only if the tests pass side by side, since a clash over a port would pass for a kill.
func (t *trial) openJobs(ctx context.Context) {
	folders := make([]string, max(min(t.options.Jobs, len(t.share())), 1))
	for job := range folders {
		folders[job] = t.folder(job)
	}
	if len(folders) > 1 {
		_, err := parallel.Map(ctx, len(folders), folders, func(ctx context.Context, folder string) (runner.Result, error) {
			result, err := t.test(ctx, folder, t.Text)
			if err == nil && result.Verdict != runner.OK {
				err = errors.New(result.Summary())
			}
			return result, err
		})
		if err != nil && ctx.Err() == nil {
			t.log(fmt.Sprintf("the tests fail when they run side by side (%v), so one mutant runs at a time", err))
			folders = folders[:1]
		}
	}
	t.options.Jobs, t.free = len(folders), make(chan string, len(folders))
	for _, folder := range folders {
		t.free <- folder
	}
}

func (t *trial) fateOf(ctx context.Context, m mutant.Mutant) (fate, error) {
	folder := <-t.free
	defer func() { t.free <- folder }()
	if built, err := t.compiles(ctx, folder, t.Apply(m)); err != nil || !built {
		return unbuilt, err
	}
	result, err := t.test(ctx, folder, t.Apply(m))
	return fateIf(result.Verdict != runner.OK), err
}

func (t *trial) compiles(ctx context.Context, folder, text string) (bool, error) {
	if t.builds == nil {
		return true, nil
	}
	result, err := t.run(ctx, folder, text, filepath.Dir(t.file), t.builds)
	return result.Verdict == runner.OK, err
}

func (t *trial) test(ctx context.Context, folder, text string) (runner.Result, error) {
	return t.run(ctx, folder, text, t.project.dir, process.Shell(t.command))
}

// run runs a command in a folder of the project, with text in place of the file.
func (t *trial) run(ctx context.Context, folder, text, dir string, command []string) (runner.Result, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return runner.Result{}, err
	}
	root, flags, file := folder, t.goFlags, filepath.Join(folder, t.file)
	var err error
	if t.overlay {
		root, file = t.root, folder+".go"
		overlay, _ := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(t.root, t.file): file}})
		flags, err = flags+" '-overlay="+folder+".json'", os.WriteFile(folder+".json", overlay, 0o666)
	} else if err = t.restore(folder); err == nil {
		_ = os.Chmod(file, 0o777) // it may be read-only, or a script
	}
	if err == nil {
		err = os.WriteFile(file, []byte(text), 0o666)
	}
	if err != nil {
		return runner.Result{}, err
	}
	p := &runner.Program{Name: t.command, Args: command, Dir: filepath.Join(root, dir), Env: []string{"PWD=" + filepath.Join(root, dir)}}
	if t.language == runner.Go {
		p.Env = append(p.Env, "GOFLAGS="+flags)
	}
	p.AllowReserving()
	return p.Run(ctx, nil, t.limits)
}
