package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

const faultVariable, stepMark = "CCFG_TEST_FAULT", "<step>"

// injectFault makes the command under test meet a fault at one of its steps on the disk.
func injectFault() {
	var kind string
	var at int64
	if _, err := fmt.Sscan(os.Getenv(faultVariable), &kind, &at); err != nil {
		return
	}
	self, _ := os.FindProcess(os.Getpid())
	var steps atomic.Int64
	atomicfile.BeforeStep = func() error {
		switch step := steps.Add(1); {
		case kind == "count":
			fmt.Fprint(os.Stderr, stepMark)
		case kind == "full" && step >= at:
			return syscall.ENOSPC
		case kind == "interrupt" && step == at:
			defer time.Sleep(10 * time.Millisecond) // for the signal to arrive
			return self.Signal(os.Interrupt)
		case kind == "kill" && step >= at:
			defer time.Sleep(time.Second)
			return self.Kill()
		}
		return nil
	}
}

var faultFiles = map[string]string{
	"g.ccfg":        "input:\n    n\n1 <= n <= 1000\nsubtask small:\n    n <= 9\n",
	"statement.txt": "Input\nThe only line contains an integer n (1 <= n <= 50).\n",
	"truth.jsonl":   `{"name": "one", "grammar": "input:\n n\n1 <= n <= 7\n"}` + "\n",
	"twice.c":       "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n > 500); }\n",
}

// Without a C++ compiler, an export builds nothing.
const exportCommand = "ccfg export g.ccfg --to kattis -o out --solution cat --count 3 --compiler cpp=absent --force "

// In each setup, the files that hold 77, 88 or 99 are the user's.
var faultCases = map[string]struct {
	setup, command string
	// fileByFile is for a command whose files do not depend on each other.
	fileByFile bool
	needs      string
}{
	"gen": {"mkdir out; echo 77 > out/mine.in", "gen g.ccfg --seed 1 --count 5 --out out", true, ""},
	"gen over": {
		"ccfg gen g.ccfg --seed 1 --count 5 --out out; echo 77 > out/2.in; echo 88 > out/3.ans",
		"gen g.ccfg --seed 2 --count 5 --out out --force", false, "",
	},
	"suite": {
		"ccfg suite g.ccfg --seed 1 --count 4 --solution cat --out out; echo 77 > out/02-max.in; " +
			"echo 88 > out/01-min.ans",
		"suite g.ccfg --seed 2 --count 3 --solution cat --out out --force", false, "",
	},
	"suite from": {
		"ccfg suite g.ccfg --seed 1 --count 4 --solution cat --out out; echo 77 > out/02-max.in; rm out/small/*",
		"suite --from out --solution cat --force", false, "",
	},
	"build": {
		"echo '{grammar: g.ccfg, count: 2, tests: 77.in, solutions: {cat: accepted}}' > ccfg.yaml; echo 77 > 77.in; " +
			"ccfg build; echo 88 > build/tests/02-max.in",
		"build --seed 2", false, "",
	},
	"new package": {"", strings.TrimPrefix(exportCommand, "ccfg ") + "--seed 1", false, ""},
	"package": {
		exportCommand + "--seed 1; echo 77 > out/data/secret/hand.in; echo 88 > out/input_validators/validator.cpp; " +
			"echo 99 > out/notes.txt",
		strings.TrimPrefix(exportCommand, "ccfg ") + "--seed 2 --points small=1,full=2", false, "",
	},
	"validator": {"echo old > v.cpp", "export g.ccfg --to cpp -o v.cpp --force", false, ""},
	"init": {
		"mkdir out; echo 77 > out/problem.ccfg; echo 88 > out/right.cpp", "init stalls -o out --force", false, "",
	},
	"fmt": {"printf 'input:\n n\n1<=n<=5' | tee a.ccfg > b.ccfg", "fmt -w a.ccfg b.ccfg", true, ""},
	"fix": {"mkdir out; printf '5 ' > out/1.in; printf '6\r\n' > out/2.in", "validate g.ccfg out --fix", true, ""},
	"logs": {
		"echo 5 > 1.in; echo old | tee a.log > b.log",
		"validate g.ccfg 1.in --protocol testlib --testOverviewLogFileName a.log --constraints_file b.log", true, "",
	},
	"stress": {
		"echo 5 > bad.in; echo 5 > bad.ans",
		"stress g.ccfg false --ref cat --seed 1 --where n=3 --no-shrink --out bad.in --force", false, "",
	},
	"shrink": {
		"echo 5 > bad.in; echo 5 > bad.ans; echo 1 > given.in",
		"shrink g.ccfg given.in false --ref cat --out bad.in --force", false, "",
	},
	"translate": {"echo old > p.ccfg", "translate statement.txt --out p.ccfg --force", false, ""},
	"eval": {
		"echo old > d.jsonl",
		"eval --truth truth.jsonl --grammars truth.jsonl --seed 1 --details d.jsonl --force", false, "",
	},
	"hunt": {
		"mkdir out; echo 77 > out/mine.in; " +
			`echo "echo '~~~c'; sed s/500/0/ twice.c; echo '~~~'" | tr '~' '\140' > model.sh`,
		"hunt statement.txt twice.c --llm-command 'sh model.sh' -k 1 --seed 1 --no-shrink --out out --force",
		true, "gcc",
	},
	"mutate": {
		"mkdir out; echo 77 > out/1.in; echo old > page.html", "mutate twice.c --tests out --html page.html --force",
		false, "gcc",
	},
	"strengthen": {
		"mkdir out; echo 77 > out/1.in; echo 0 > out/1.ans",
		"strengthen g.ccfg twice.c --tests out --seed 1 --runs 20", true, "gcc",
	},
}

// A snapshot holds the files below a folder, by their paths. It leaves out a build's cache,
// which has times, and the scraps that a kill leaves.
type snapshot map[string]string

func takeSnapshot(t *testing.T, dir string, killed bool) snapshot {
	t.Helper()
	s := snapshot{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "ccfg-cache.json" || killed && strings.HasSuffix(name, ".tmp") {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		s[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// isBetween reports whether each file is as in one of two snapshots.
func (s snapshot) isBetween(before, after snapshot) bool {
	for name, text := range s {
		if old, was := before[name]; (!was || text != old) && text != after[name] {
			return false
		}
	}
	return !slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(name string) bool { return s[name] == "" })
}

// TestFaultsLeaveFilesWhole fills the disk under each command, interrupts it and kills it, at seeded
// steps. The files must then be as they were, or as a run without a fault leaves them.
func TestFaultsLeaveFilesWhole(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	const pointsEach = 12
	for name, c := range faultCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.needs != "" {
				testenv.Program(t, c.needs)
			}
			if name == "hunt" && runtime.GOOS != "linux" {
				t.Skip("only Linux can confine the variants")
			}
			template, cache := t.TempDir(), t.TempDir()
			shell := func(dir, script, fault string) (status int, output string) {
				cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
				cmd.Dir = dir
				cmd.Env = append(os.Environ(), faultVariable+"="+fault,
					"CCFG_CACHE="+cache, "TMPDIR="+cache, "CCFG_LLM_URL=")
				text, err := cmd.CombinedOutput()
				if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
					t.Fatal(err)
				}
				return cmd.ProcessState.ExitCode(), string(text)
			}
			for file, text := range faultFiles {
				if err := os.WriteFile(filepath.Join(template, file), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if status, output := shell(template, c.setup, ""); status != 0 {
				t.Fatal(output)
			}
			try := func(kind string, at int) (status int, output string, files snapshot) {
				dir := t.TempDir()
				status, output = shell(dir, "cp -a '"+template+"'/. .; exec ccfg "+c.command, fmt.Sprint(kind, " ", at))
				if kind == "kill" {
					for _, updated := range []string{".", "out", "build/tests"} {
						if err := folder.Recover(filepath.Join(dir, updated)); err != nil {
							t.Fatal(err)
						}
					}
				}
				return status, output, takeSnapshot(t, dir, kind == "kill")
			}
			before := takeSnapshot(t, template, false)
			try("warm", 0) // so that builds are no steps
			success, output, after := try("count", 0)
			steps := strings.Count(output, stepMark)
			if success > exitNo || steps == 0 || maps.Equal(before, after) {
				t.Fatalf("exit status %d after %d steps:\n%s", success, steps, output)
			}
			for file, text := range before {
				isUsers := slices.Contains([]string{"77\n", "88\n", "99\n"}, text)
				if isUsers && !slices.Contains(slices.Collect(maps.Values(after)), text) {
					t.Errorf("%s is lost", file)
				}
			}
			random := rand.New(rand.NewPCG(1, uint64(len(name))))
			for _, kind := range []string{"full", "interrupt", "kill"} {
				for _, at := range random.Perm(steps)[:min(steps, pointsEach)] {
					status, output, got := try(kind, at+1)
					switch {
					case kind == "full" && (status == exitYes || !strings.Contains(output, syscall.ENOSPC.Error())):
						t.Errorf("a full disk at step %d gives exit status %d:\n%s", at+1, status, output)
					case maps.Equal(got, after):
					case status == exitYes:
						t.Errorf("%s at step %d: success, with the files %q", kind, at+1, got)
					case !maps.Equal(got, before) && (!c.fileByFile || !got.isBetween(before, after)):
						t.Errorf("%s at step %d of %d:\ngot    %.50q\nbefore %.50q", kind, at+1, steps, got, before)
					}
				}
			}
		})
	}
}
