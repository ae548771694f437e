package probe

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func open(t *testing.T, s judging.Settings, name, text string) *Probe {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	plain, err := s.Builder().Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	p, err := Open(t.Context(), plain, s, [][]byte{[]byte("1\n"), []byte("2\n")})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func observe(t *testing.T, p *Probe, inputs ...string) []Observation {
	t.Helper()
	var batch [][]byte
	for _, input := range inputs {
		batch = append(batch, []byte(input+"\n"))
	}
	seen, err := p.Observe(t.Context(), batch, 20*time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

// Each prints whether n is below 1000, after a loop of n%100 passes and a number from the clock. It crashes on 13 and never ends on 14.
var solutions = []struct{ needs, name, text string }{
	{"gcc", "a.c", `#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    volatile long long n, k;
    if (scanf("%lld", &n) != 1 || n == 13) abort();
    for (k = n % 100; k > 0 || n == 14; k--) {}
    srand(time(0) + clock());
    for (k = rand() % 50; k > 0; k--) {}
    puts(n < 1000 ? "yes" : "no");
}`},
	{"g++", "a.cpp", `#include <chrono>
#include <cstdlib>
#include <iostream>
#include <random>
static long long n = [] { long long v; std::cin >> v; return v; }();
int main() {
    if (n == 13) abort();
    volatile long long k;
    for (k = n % 100; k > 0 || n == 14; k = k - 1) {}
    k = (std::random_device()() + std::chrono::steady_clock::now().time_since_epoch().count()) % 50;
    while (k > 0) k = k - 1;
    std::cout << (n < 1000 ? "yes" : "no") << "\n";
}`},
	{"python3", "a.py", `import random, sys, threading
class Solution:
    def solve(self):
        k = n % 100
        while k > 0 or n == 14:
            k -= 1
        [0 for _ in range(random.randrange(50))]
        print("yes" if min(n, 10**30) < 1000 else "no")
n = int(sys.stdin.buffer.read())
assert n != 13
if __name__ == "__main__":
    threading.Thread(target=Solution().solve).start()
    sys.exit()
`},
}

func TestWhereAStringLiesDoesNotShow(t *testing.T) {
	testenv.Program(t, "gcc")
	t.Parallel()
	p := open(t, judging.Settings{}, "a.c", `#include <stdio.h>
#include <string.h>
static _Alignas(4096) char pages[8192] = {0};
int main(void) {
    volatile size_t size = 8;
    int at = 0;
    scanf("%d", &at);
    volatile int order = memcmp(memcpy(pages + at, "zzzzzzzz", size), "aaaaaaaa", size);
    puts(order == 0 ? "same" : "other");
}`)
	seen := observe(t, p, "100", "4080")
	if !p.HasFeedback() || !slices.Equal(seen[0].Features, seen[1].Features) {
		t.Errorf("%v near the start of a page, and %v near its end; %s", seen[0].Features, seen[1].Features, p.Lack)
	}
}

func TestFeedback(t *testing.T) {
	for _, s := range solutions {
		t.Run(s.name, func(t *testing.T) {
			testenv.Program(t, s.needs)
			t.Parallel()
			p := open(t, judging.Settings{}, s.name, s.text)
			if !p.HasFeedback() {
				t.Fatal(p.Lack)
			}
			seen := observe(t, p, "505", "13", "14", "605", "560", "905", "999", "1000", "5000000000000")
			for k, want := range []string{"yes", "", "", "yes", "yes", "yes", "yes", "no", "no"} {
				if got := strings.TrimSpace(string(seen[k].Output)); got != want {
					t.Errorf("input %d gives %q, want %q", k, got, want)
				}
			}
			if seen[0].Status != Finished || seen[1].Status != Failed || seen[2].Status != Capped {
				t.Errorf("the statuses are %v, %v and %v", seen[0].Status, seen[1].Status, seen[2].Status)
			}
			if !slices.Equal(seen[0].Features, seen[3].Features) || seen[0].Work != seen[3].Work {
				t.Error("inputs that take one path differ")
			}
			if slices.Equal(seen[0].Features, seen[4].Features) || seen[4].Work <= seen[0].Work {
				t.Error("a longer loop does not show")
			}
			if slices.Equal(seen[7].Features, seen[8].Features) {
				t.Error("a comparison that is equal looks like one that is far above")
			}
		})
	}
}

func TestNamedFiles(t *testing.T) {
	for _, s := range []struct{ needs, name, text string }{
		{"gcc", "a.c", `#include <stdio.h>
int main(void) { int n; return fscanf(fopen("in.txt", "r"), "%d", &n) != 1 || fprintf(fopen("out.txt", "w"), "%d", 2*n) < 0; }`},
		{"python3", "a.py", "out = open('out.txt', 'w')\nout.write(str(2 * int(open('in.txt').read())))\n"},
	} {
		testenv.Program(t, s.needs)
		p := open(t, judging.Settings{InputFile: "in.txt", OutputFile: "out.txt"}, s.name, s.text)
		if seen := observe(t, p, "21", "4"); !p.HasFeedback() || string(seen[0].Output) != "42" || string(seen[1].Output) != "8" {
			t.Errorf("%s: %q, %+v", s.name, p.Lack, seen)
		}
	}
}

func TestWithoutFeedbackTheOutputIsLeft(t *testing.T) {
	testenv.Program(t, "gcc")
	for reason, text := range map[string]string{
		"does not build": "void __sanitizer_cov_trace_pc(void) {}\nint main(void) { puts(\"7\"); }",
		"the same twice": "#include <unistd.h>\nint main(void) { for (volatile int k = getpid() % 1021; k; k--) {} for (volatile int k = getpid() % 3; k; k--) {} for (volatile int k = getpid() % 4; k; k--) {} for (volatile int k = getpid() % 5; k; k--) {} puts(\"7\"); }",
	} {
		p := open(t, judging.Settings{Limits: runner.Limits{Time: time.Second}}, "a.c", "#include <stdio.h>\n"+text)
		if seen := observe(t, p, "1"); p.HasFeedback() || !strings.Contains(p.Lack, reason) || string(seen[0].Output) != "7\n" {
			t.Errorf("%s: %q, %+v", reason, p.Lack, seen)
		}
	}
}

func TestARunThatSleepsIsCapped(t *testing.T) {
	for _, s := range []struct{ needs, name, text string }{
		{"gcc", "a.c", "#include <stdio.h>\n#include <unistd.h>\nint main(void) { if (getchar() == '7') pause(); puts(\"ok\"); }"},
		{"python3", "a.py", "import signal\nif input() == '7':\n    signal.pause()\nprint('ok')\n"},
	} {
		t.Run(s.name, func(t *testing.T) {
			testenv.Program(t, s.needs)
			t.Parallel()
			const limit = 500 * time.Millisecond
			seen := observe(t, open(t, judging.Settings{Limits: runner.Limits{Time: limit}}, s.name, s.text), "7", "1")
			if o := seen[0]; o.Status != Capped || o.Work != 0 || o.Cost < limit || string(seen[1].Output) != "ok\n" {
				t.Errorf("got %+v", seen)
			}
		})
	}
}

func TestAnInstalledModuleIsImportedOnceForABatch(t *testing.T) {
	testenv.Program(t, "python3")
	packages := filepath.Join(t.TempDir(), "site-packages")
	if err := os.CopyFS(packages, fstest.MapFS{"heavy.py": {Data: []byte("import os\nimporter = os.getpid()\n")}}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", packages)
	seen := observe(t, open(t, judging.Settings{}, "a.py", "import heavy\nprint(heavy.importer)\n"), "1", "2")
	if len(seen[0].Output) == 0 || !slices.Equal(seen[0].Output, seen[1].Output) {
		t.Errorf("it was imported by %q and by %q", seen[0].Output, seen[1].Output)
	}
}
