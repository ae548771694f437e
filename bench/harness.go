package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// bench is one benchmark's workplace.
type bench struct {
	root   string // the checkout
	dir    string // a temporary folder, where processes run
	repeat int
	binary string
	table  *tabwriter.Writer
	missed bool
}

func newBench(repeat int) (*bench, error) {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return nil, fmt.Errorf("finding the checkout: %w", err)
	}
	dir, err := os.MkdirTemp("", "ccfg-bench-")
	if err != nil {
		return nil, err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	return &bench{root: strings.TrimSpace(string(root)), dir: dir, repeat: repeat, table: table}, nil
}

func (b *bench) close() {
	_ = b.table.Flush()
	_ = os.RemoveAll(b.dir)
}

// needs fails unless all the programs are installed.
func (b *bench) needs(programs ...string) error {
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("needs %s on PATH", name)
		}
	}
	return nil
}

// ccfg builds the command, once, and returns its path.
func (b *bench) ccfg() (string, error) {
	if b.binary == "" {
		path := b.executable("ccfg")
		if _, err := b.measure(process{args: []string{"go", "build", "-C", b.root, "-o", path, "./cmd/ccfg"}, env: []string{"CGO_ENABLED=0"}}); err != nil {
			return "", err
		}
		b.binary = path
	}
	return b.binary, nil
}

func (b *bench) executable(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(b.dir, name)
}

// write puts a file in b.dir and returns its path.
func (b *bench) write(name, text string) (string, error) {
	path := filepath.Join(b.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte(text), 0o666)
}

// compileCPP writes NAME.cpp, builds it with g++ -O2 and returns the executable's path.
func (b *bench) compileCPP(name, text string, flags ...string) (string, error) {
	source, err := b.write(name+".cpp", text)
	if err != nil {
		return "", err
	}
	path := b.executable(name)
	_, err = b.measure(process{args: append([]string{"g++", "-O2", "-o", path, source}, flags...)})
	return path, err
}

// A process is a command to time. Relative paths are in b.dir.
type process struct {
	args          []string
	env           []string // added to the environment
	stdin, stdout string   // files; the null device if empty
	statuses      []int    // exit statuses that are fine, beside 0
}

// usage is what a process took, with the children that it waited for.
type usage struct {
	cpu, wall time.Duration
	peak      int64 // resident bytes; on Linux never below this program's own peak
}

// measure runs a process once.
func (b *bench) measure(p process) (usage, error) {
	cmd := exec.Command(p.args[0], p.args[1:]...)
	cmd.Dir = b.dir
	cmd.Env = append(cmd.Environ(), p.env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if p.stdin != "" {
		in, err := os.Open(b.resolve(p.stdin))
		if err != nil {
			return usage{}, err
		}
		defer func() { _ = in.Close() }()
		cmd.Stdin = in
	}
	if p.stdout != "" {
		out, err := os.Create(b.resolve(p.stdout))
		if err != nil {
			return usage{}, err
		}
		defer func() { _ = out.Close() }()
		cmd.Stdout = out
	}
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && slices.Contains(p.statuses, exit.ExitCode()) {
		err = nil
	}
	if err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", strings.Join(p.args, " "), err, &stderr)
	}
	state := cmd.ProcessState
	return usage{cpu: state.UserTime() + state.SystemTime(), wall: wall, peak: runner.PeakMemory(state)}, nil
}

func (b *bench) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.dir, path)
}

// best runs a process b.repeat times and returns the least of each measure,
// since other load on the machine only ever adds.
func (b *bench) best(p process) (usage, error) {
	least, err := b.measure(p)
	for i := 1; i < b.repeat && err == nil; i++ {
		var u usage
		u, err = b.measure(p)
		least = usage{min(least.cpu, u.cpu), min(least.wall, u.wall), min(least.peak, u.peak)}
	}
	return least, err
}

// row adds a line to the table of results. Durations and floats are rounded.
func (b *bench) row(cells ...any) {
	for _, cell := range cells {
		switch value := cell.(type) {
		case time.Duration:
			fmt.Fprintf(b.table, "%.1f ms\t", value.Seconds()*1000)
		case float64:
			fmt.Fprintf(b.table, "%.2f\t", value)
		default:
			fmt.Fprintf(b.table, "%v\t", value)
		}
	}
	fmt.Fprintln(b.table)
}

// require ends the table so far, and states a target and whether it was met.
func (b *bench) require(met bool, format string, args ...any) {
	_ = b.table.Flush()
	word := "met"
	if !met {
		word, b.missed = "MISSED", true
	}
	fmt.Printf("%s: %s\n", word, fmt.Sprintf(format, args...))
}
