// Package runner builds contest programs, and runs them under limits.
//
// A run's verdict comes from what it used (CPU time, resident memory, bytes
// written), not from which limit happened to stop it, so a busy machine does not
// change it. Resource limits, set before the program starts, are the backstop.
package runner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
)

// A Verdict is a judge's word on one run.
type Verdict int

// A run itself gives WrongAnswer only if the output is not where it belongs.
const (
	OK Verdict = iota
	WrongAnswer
	TimeLimit
	MemoryLimit
	OutputLimit
	Crash
)

func (v Verdict) String() string {
	return [...]string{"ok", "wrong answer", "time limit", "memory limit", "output limit", "crash"}[v]
}

// Mark is the verdict in a table's cell.
func (v Verdict) Mark() string { return [...]string{".", "WA", "TLE", "MLE", "OLE", "RE"}[v] }

// MarshalText gives the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Limits bound one run. A zero field takes its default.
type Limits struct {
	Time   time.Duration // CPU time, and separately time spent asleep
	Memory int64         // resident bytes
	Output int64         // bytes on standard output, or in the output file

	overhead int64 // resident bytes that are not the program's, but its runtime's
}

// The default limits.
const (
	DefaultTime   = 2 * time.Second
	DefaultMemory = 1 << 30
	DefaultOutput = 64 << 20
)

// OrDefaults fills in the zero fields.
func (l Limits) OrDefaults() Limits {
	return Limits{
		Time:   cmp.Or(l.Time, DefaultTime),
		Memory: cmp.Or(l.Memory, DefaultMemory),
		Output: cmp.Or(l.Output, DefaultOutput),
	}
}

// stack is deep enough for a million frames, and small enough that endless
// recursion soon crashes.
func (l Limits) stack() int64 { return min(max(l.Memory/2, 256<<20), 1<<30) }

// reserved is the system's cap on memory. It counts untouched pages too, and each thread reserves a whole stack.
func (l Limits) reserved() int64 {
	const threads = 16
	return l.Memory + threads*l.stack()
}

// fileSize bounds every file written, standard error too, which may be long
// even when the output must be short.
func (l Limits) fileSize() int64 { return max(l.Output, DefaultOutput) }

// A Result is what one run did.
type Result struct {
	Verdict   Verdict
	Detail    string // the reason for a verdict other than OK
	Output    []byte
	Stderr    []byte // its start and its end, if long
	Dialogue  []byte // nil unless the run was interactive
	ExitCode  int    // -1 after a signal
	CPU, Wall time.Duration
	Memory    int64 // peak resident bytes; 0 if the run was too short to tell

	readInput bool
}

// Access is what a confined process may touch.
type Access struct {
	Dir      string   // its working folder: private, writable, removed by the runner
	Read     []string // the program and its toolchain
	Language Language
	Build    bool
}

// Confine rewrites a command that is about to start, so that it has only the
// given access. It must keep the command's process and process group.
type Confine func(cmd *exec.Cmd, access Access) error

// A Program can be run any number of times, also at once.
type Program struct {
	Name string   // as the user wrote it
	Args []string // the first is a path
	Env  []string // added to the environment
	Dir  string   // where it runs; unless that is a scratch folder; by default, the current one

	origin
	// Set once the program has shown that it reserves terabytes, as sanitizers do.
	reserves atomic.Bool
}

// An origin is what a Builder knows of a program.
type origin struct {
	language Language
	source   []byte
	file     SourceFile
	copyPath string // of the source in the cache
	shell    bool   // the last of Args is a command line
	confine  Confine
	read     []string

	io        *IO
	eitherWay bool              // see AsReference
	dataFiles map[string][]byte // copied into each scratch folder
	links     []string          // linked into it
}

// AllowReserving lets p reserve any amount of memory, as a test suite under a race detector must. What it uses is still limited.
func (p *Program) AllowReserving() { p.reserves.Store(true) }

// WithEnv returns a copy of p that also has the given KEY=VALUE settings.
func (p *Program) WithEnv(settings ...string) *Program {
	return &Program{Name: p.Name, Args: p.Args, Env: slices.Concat(p.Env, settings), Dir: p.Dir, origin: p.origin}
}

// Source returns what p was built from, unless it is an executable or a command, or is confined.
func (p *Program) Source() (SourceFile, bool) {
	source := p.file
	source.onDisk = false
	return source, p.language != "" && p.confine == nil
}

// InPlaceOf returns a copy of p that finds the data files of another program in its folder.
func (p *Program) InPlaceOf(other *Program) *Program {
	p = p.WithEnv()
	p.dataFiles = other.dataFiles
	return p
}

// Run gives the program an input and waits for it. An error means that it could
// not be run or that ctx ended; whatever the program does is in the Result.
func (p *Program) Run(ctx context.Context, input []byte, limits Limits, args ...string) (Result, error) {
	if p.IsInteractive() {
		return p.RunWithAnswer(ctx, input, nil, limits)
	}
	return p.run(ctx, input, limits, args, nil)
}

// run takes the program's side of a dialogue in place of the input, unless that is nil.
func (p *Program) run(ctx context.Context, input []byte, limits Limits, args []string, side *party) (Result, error) {
	// A dialogue cannot be begun again, so it does without the cap that a sanitizer would fail at.
	capData := p.language != Java && !p.reserves.Load() && side == nil
	j := p.job(input, limits, args, capData)
	j.party = side
	result, err := p.attempt(ctx, j)
	sanitized := result.Verdict != OK && bytes.Contains(result.Stderr, []byte("Sanitizer failed to allocate"))
	if sanitized && capData && p.confine == nil {
		p.reserves.Store(true)
		result, err = p.attempt(ctx, p.job(input, limits, args, false))
	}
	if err == nil && p.shell && isNotFound(result) {
		err = fmt.Errorf("%s", bytes.TrimSpace(result.Stderr))
	}
	if err != nil {
		return Result{}, fmt.Errorf("running %s: %w", p.Name, err)
	}
	result.Stderr = p.nameOriginal(result.Stderr)
	p.examine(input, result)
	return result, nil
}

func (p *Program) job(input []byte, limits Limits, args []string, capData bool) *job {
	limits = limits.OrDefaults()
	if p.language == Java {
		// As on Kattis, the limit is the heap's. Garbage fills that before it is collected.
		limits.overhead = limits.stack() + javaOverhead
	}
	// No judge minds memory that is never freed. The user's own options come later, and win.
	env := []string{"ASAN_OPTIONS=detect_leaks=0:" + os.Getenv("ASAN_OPTIONS")}
	if p.io != nil {
		env = append(env, "ONLINE_JUDGE=1")
	}
	return &job{
		args: p.commandLine(limits, args), env: append(env, p.Env...), input: input, limits: limits, capData: capData,
		dir: p.Dir, confine: p.confine, access: Access{Read: p.read, Language: p.language},
	}
}

func (p *Program) attempt(ctx context.Context, j *job) (Result, error) {
	dir, release, err := p.folder()
	if err != nil {
		return Result{}, err
	} else if dir == "" {
		return j.run(ctx)
	}
	defer release()
	j.dir, j.access.Dir = dir, dir
	if p.io == nil {
		return j.run(ctx)
	}
	if err := p.furnish(j); err != nil {
		return Result{}, err
	}
	result, err := j.run(ctx)
	if err == nil && j.party == nil {
		err = p.collect(j, &result)
	}
	return result, err
}

// isNotFound recognises a shell's word that a command does not exist.
func isNotFound(r Result) bool {
	const bySh, byCmd = 127, 9009
	return r.ExitCode == bySh && bytes.Contains(r.Stderr, []byte("not found")) || r.ExitCode == byCmd ||
		r.ExitCode == 1 && bytes.Contains(r.Stderr, []byte("is not recognized as an internal or external command"))
}

// nameOriginal makes a trace name the user's file, and not the copy that was compiled.
func (p *Program) nameOriginal(trace []byte) []byte {
	name := filepath.Base(p.copyPath)
	if p.copyPath == "" || !bytes.Contains(trace, []byte(name)) {
		return trace
	}
	if p.language == Java {
		return bytes.ReplaceAll(trace, []byte("("+name+":"), []byte("("+filepath.Base(p.Name)+":"))
	}
	// The folder had another name during the build.
	const slash = `[/\\]`
	cache := strings.Split(filepath.ToSlash(filepath.Dir(filepath.Dir(p.copyPath))), "/")
	for i, part := range cache {
		cache[i] = regexp.QuoteMeta(part)
	}
	copyPath, err := regexp.Compile(strings.Join(append(cache, `[\w-]+`, regexp.QuoteMeta(name)), slash))
	if err != nil {
		return trace // the path is not UTF-8
	}
	return copyPath.ReplaceAllLiteral(trace, []byte(p.Name))
}

func (p *Program) commandLine(limits Limits, args []string) []string {
	switch {
	case p.language == Java:
		// The JVM sizes its heap and stacks itself, and ignores the system's limits.
		sizes := []string{fmt.Sprintf("-Xmx%dk", max(limits.Memory>>10, 8<<10)), fmt.Sprintf("-Xss%dk", limits.stack()>>10)}
		return slices.Concat(p.Args[:1], sizes, p.Args[1:], args)
	case p.shell && len(args) > 0:
		return process.Shell(p.Args[len(p.Args)-1], args...)
	}
	return slices.Concat(p.Args, args)
}

// Summary is the verdict with its reason.
func (r Result) Summary() string {
	if r.Detail == "" {
		return r.Verdict.String()
	}
	return r.Verdict.String() + ": " + r.Detail
}

// Report is the summary, and then what the program wrote to standard error, and the end of its dialogue.
func (r Result) Report() string {
	report := strings.TrimSpace(r.Summary() + "\n" + string(r.Stderr))
	if len(r.Dialogue) > 0 {
		const shown = 10
		report += "\nThe dialogue:\n" + string(bytes.TrimSpace(LastLines(r.Dialogue, shown)))
	}
	return report
}
