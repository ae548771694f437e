//go:build unix

package e2e

import (
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strings"
	"testing"
)

// verify runs the judge's own tool for the format. It allows the warnings about
// what only the setter can supply: a licence, and a validator of answers.
func verify(s *shell, format string) {
	s.t.Helper()
	command, finished := "verifyproblem problem", " 0 errors"
	if format != "legacy" {
		// Any other warning makes its status 1.
		s.write("problem/.bapctools.yaml", "ignore_warning: [No dedicated answer validators found.]\n")
		command, finished = "cd problem && bt validate --no-bar", "Answer validation: Done"
	}
	output := s.run(command, finished)
	for line := range strings.Lines(output) {
		if strings.Contains(line, "WARNING") && !strings.Contains(line, "License is 'unknown'") && !strings.Contains(line, "No dedicated answer validators") {
			s.t.Fatalf("%s\n%s", line, output)
		}
	}
}

func eachFormat(t *testing.T, test func(s *shell, format string)) {
	for format, tools := range map[string][]string{"legacy": {"verifyproblem", "lualatex", "tidy"}, "2025-09": {"bt"}} {
		t.Run(format, func(t *testing.T) {
			s := newShell(t)
			s.needs(append(tools, "g++", "python3", "pypy3")...)
			// bt remembers where it has seen each uuid.
			s.env = append(s.env, "XDG_CONFIG_HOME="+t.TempDir())
			test(s, format)
		})
	}
}

func TestWorkedProblemsPassTheJudgesTools(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]string{
		"stalls":  "--solution right.cpp --time-limit 1.5",
		"parcels": "--solution right.cpp --memory-limit 512",
		"signal":  "--solution right.py --tolerance 1e-6 --time-limit 5",
	} {
		t.Run(name, func(t *testing.T) {
			eachFormat(t, func(s *shell, format string) {
				s.run("ccfg init " + name)
				s.run("ccfg export problem.ccfg --to kattis --out problem --statement statement.md --seed 1 --count 3 --format " + format + " " + flags)
				verify(s, format)
			})
		})
	}
}

func TestTheInteractiveProblemPassesTheJudgesTools(t *testing.T) {
	t.Parallel()
	eachFormat(t, func(s *shell, format string) {
		s.run("ccfg init leak")
		if format != "legacy" {
			s.run("sed -i.bak -e /^points/d -e 's/walk.py: 30/walk.py: rejected/' ccfg.yaml") // bt refuses points
		}
		s.run("ccfg export --to kattis --out problem --count 4 --format " + format)
		s.run("cat problem/data/sample/1.interaction", "<10\n>? 5\n<full\n")
		// The package alone has enough to be exported again.
		s.run("ccfg export problem.ccfg --to kattis --out problem --force --solution right.cpp", "--interactor ")
		verify(s, format)
		if format != "legacy" {
			s.run("cd problem && bt run --no-bar --no-generate", "accepted/right.cpp", "rejected/walk.py")
		}
	})
}

func TestJudgesEnforceASubtasksBounds(t *testing.T) {
	t.Parallel()
	eachFormat(t, func(s *shell, format string) {
		s.run("ccfg init stalls")
		s.run("ccfg export problem.ccfg --to kattis --out problem --solution right.cpp --seed 1 --count 2 --format " + format)
		s.run("ccfg gen problem.ccfg --where 'n = 16' > problem/data/secret/1-small/over.in; echo 1 > problem/data/secret/1-small/over.ans")
		check := map[string]string{"legacy": "verifyproblem problem -p data", "2025-09": "cd problem && bt validate --no-bar --input"}[format]
		if output, status := s.try(check); status == 0 || !strings.Contains(output, "1-small/over") {
			s.t.Errorf("status %d:\n%s", status, output)
		}
	})
}

func TestPointsAndAwkwardText(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.needs("verifyproblem", "lualatex", "tidy", "g++")
	s.run("ccfg init stalls")
	s.write("statement.md", "Pay 5$ & 10% of #1 {a_b} ~ ^ \\ <b> ≤ \"x\".\n\n- [one] `a_%`\n- *two*\n\n|a|b|\n|-|-|\n|$1$|**2**|\n\n```\n\\end{verbatim} %\n```\n")
	s.run(`ccfg export problem.ccfg --to kattis --out problem --statement statement.md --solution right.cpp --seed 1 --count 4 \
		--points small=30 --points full=70 --name 'no: 100% & {more} #1 \x'`)
	s.run("verifyproblem problem", "0 errors", "AC (100)")
}

// The problem is to split n into two parts. The checkers take any split.
var checkers = map[string]struct{ protocol, source string }{
	"check.cpp": {"testlib", `#include <fstream>
#include "sum.h"
int main(int, char **argv) {
    long long n, a, b;
    std::ifstream input(argv[1]), output(argv[2]);
    input >> n;
    if (!(output >> a >> b)) return 2;
    char rest;
    return sum(a, b) != n || output >> rest;
}
`},
	"check.py": {"kattis", `import sys
n = int(open(sys.argv[1]).read())
words = sys.stdin.buffer.read().split()
sys.exit(42 if len(words) == 2 and all(w.isdigit() and len(w) < 9 for w in words) and sum(map(int, words)) == n else 43)
`},
}

func TestCheckersWorkOnTheJudge(t *testing.T) {
	t.Parallel()
	for name, checker := range checkers {
		t.Run(checker.protocol, func(t *testing.T) {
			eachFormat(t, func(s *shell, format string) {
				s.write("problem.ccfg", "input:\n    n\n\n2 <= n <= 1000\n")
				s.write(name, checker.source)
				s.write("sum.h", "long long sum(long long a, long long b) { return a + b; }\n")
				s.write("first.py", "print(int(input()) - 1, 1)\n")
				s.write("other way.py", "print(1, int(input()) - 1)\n")
				s.write("problem/submissions/wrong_answer/ones.py", "print(1, 1)\n")
				s.run("ccfg export problem.ccfg --to kattis --out problem --seed 1 --count 3 --solution first.py --solution 'other way.py' --checker " +
					name + " --checker-protocol " + checker.protocol + " --format " + format)
				verify(s, format)
				if format != "legacy" {
					s.run("cd problem && bt run --no-bar --no-generate", "other_way.py")
				}
			})
		})
	}
}

// Each solution adds up the numbers, and is wrong where its condition holds.
var partialSolutions = map[string]struct {
	wrongWhere string
	points     int
}{
	"ten":      {"n == 10", 0},      // in every group, though the full one plans no such test
	"eleven":   {"n > 10", 20},      // passes only small
	"twos":     {"largest > 1", 30}, // passes only ones
	"both":     {"n > 10 && largest > 1", 50},
	"smallest": {"sum == 1", 0},      // a test that is stored in the full group
	"handmade": {"sum == 77777", 50}, // only the test that the setter adds
}

func TestVerifyproblemGivesThePointsThatCcfgExpects(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.needs("verifyproblem", "gcc", "g++")
	s.write("problem.ccfg", "input:\n    n\n    a_1 ... a_n\n1 <= n <= 1000\n1 <= a_i <= 10^5\n"+
		"subtask small:\n    n <= 10\nsubtask ones:\n    a_i = 1\n")
	const source = `#include <stdio.h>
int main(void) {
    int n, a, sum = 0, largest = 0;
    scanf("%%d", &n);
    for (int i = 0; i < n && scanf("%%d", &a); i++) sum += a, largest = a > largest ? a : largest;
    printf("%%d\n", sum + (%s));
}
`
	s.write("right.c", fmt.Sprintf(source, "0"))
	s.write("problem/data/secret/hand.in", "11\n77767"+strings.Repeat(" 1", 10)+"\n")
	s.write("problem/data/secret/ten.in", "10\n1"+strings.Repeat(" 1", 9)+"\n")
	command := "ccfg export problem.ccfg --to kattis --out problem --force --seed 1 --solution right.c " +
		"--points small=20,ones=30,full=50"
	for name, solution := range partialSolutions {
		s.write(name+".c", fmt.Sprintf(source, solution.wrongWhere))
		command += " --wrong " + name + ".c"
	}
	expected := s.run(command)
	verified := s.run("verifyproblem problem -p config data validators submissions", " 0 errors")
	for name, solution := range partialSolutions {
		if !strings.Contains(expected, fmt.Sprintf("%s.c: %d points, wrong answer", name, solution.points)) {
			t.Errorf("ccfg does not give %s %d points:\n%s", name, solution.points, expected)
		}
		verdict := fmt.Sprintf(`AC \(%d\)`, solution.points)
		if solution.points == 0 {
			verdict = "WA"
		}
		if !regexp.MustCompile(name + `\.c .*OK: ` + verdict).MatchString(verified) {
			t.Errorf("verifyproblem does not give %s %s:\n%s", name, verdict, verified)
		}
	}
	if strings.Contains(verified, "Identical") {
		t.Error(verified)
	}
}

func TestJudgesBuildWhatWasCopied(t *testing.T) {
	t.Parallel()
	eachFormat(t, func(s *shell, format string) {
		s.write("problem.ccfg", "input:\n    n\n\n2 <= n <= 1000\n")
		s.write("lib/same.hpp", "int same(int n) { return n; }\n")
		s.write("header.cpp", `#include <cstdio>
#include <same.hpp>
int main() {
#ifndef ONLINE_JUDGE
    return 1;
#endif
    int n;
    return std::scanf("%d", &n) != 1 || std::printf("%d\n", same(n)) < 0;
}
`)
		s.write("aid.py", "def same(n):\n    return n\n")
		s.write("module.py", "from aid import same\nprint(same(input()))\n")
		s.write("zero.py", "print(0)\n")
		var picture strings.Builder
		if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 4))); err != nil {
			s.t.Fatal(err)
		}
		s.write("img/a cat.png", picture.String())
		s.write("statement.md", "# Echo\n\nA cat: ![cat](img/a%20cat.png)\n")
		s.run("ccfg export problem.ccfg --to kattis --out problem --seed 1 --count 2 --statement statement.md " +
			"--solution header.cpp --solution module.py --wrong zero.py --compiler-flags 'cpp=-Ilib -DONLINE_JUDGE' --format " + format)
		s.run("rm -r lib aid.py img")
		verify(s, format)
		if format != "legacy" {
			s.run("cd problem && bt run --no-bar --no-generate", "accepted/module", "rejected/zero.py")
		}
	})
}
