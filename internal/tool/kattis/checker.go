package kattis

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// adapterTitle also tells a later export which protocol the package's checker speaks.
const adapterTitle = "# Calls a testlib checker, which wants the output as a file, as an output validator."

// testlibAdapter is completed by the command that runs the checker. It decides as package compare does.
const testlibAdapter = `#!/bin/sh
` + adapterTitle + `
here=$(dirname "$0")
input=$1 answer=$2 feedback=$3

# ask OUTPUT MESSAGE sets points, or else status to 42 or 43. It exits if the checker fails.
ask() {
    %s "$input" "$1" "$answer" 2> "$2"
    code=$? status=43 points=
    rm -f "$feedback/contestant_output"
    # An uncaught exception has the status of a wrong answer.
    [ $code != 0 ] && grep -q -e '^Traceback (most recent call last):' -e ": can't open file " "$2" && exit 1
    grep -q '^partially correct (' "$2" && return
    case $code in
        0) status=42 ;;
        1 | 2) ;;
        7) points=$(awk '$1 == "points" { printf "%%.17g", $2; exit }' "$2"); [ -n "$points" ] || exit 1 ;;
        *) exit 1 ;;
    esac
}

cat > "$feedback/contestant_output"
ask "$feedback/contestant_output" "$feedback/judgemessage.txt"
[ -n "$points" ] || exit $status

# Only full marks pass: at least 1, and no fewer than the answer itself gets.
earned=$points
ask "$answer" "$feedback/answermessage.txt"
[ -n "$points" ] && awk "BEGIN { exit !($earned >= 1 && $earned >= $points) }" && exit 42
exit 43
`

// pythonLauncher names the entry point among several files, on which judges differ.
const pythonLauncher = `#!/bin/sh
here=$(dirname "$0")
exec %s "$@"
`

func (e *exporter) writeChecker(ctx context.Context) error {
	e.copies.comparer = e.comparer
	checker := e.comparer.Checker
	if checker == nil {
		return nil
	}
	language, _ := runner.LanguageOf(checker.Name)
	if !isSource(checker) || !slices.Contains([]runner.Language{runner.C, runner.CPP, runner.Python}, language) {
		return fmt.Errorf("%s: a package's checker must be C, C++ or Python source, which every judge can run",
			checker.Name)
	}
	b, err := e.gather(ctx, checker)
	if err != nil {
		return err
	}
	if b.mentions("score.txt") || b.mentions("score_multiplier.txt") {
		e.warn("%s seems to give scores, for which the package is not set up; make it reject less than full marks",
			b.origin)
	}
	e.record.Checker = b.main
	switch tool := e.addScripts(b); {
	case tool == "":
		e.copies.comparer.Checker, err = e.copies.build(ctx, b)
	case runtime.GOOS == "windows" || !isInstalled("sh") || !isInstalled(tool):
		e.warn("the checker's scripts were not tried, since they need sh and %s on Unix", tool)
		e.copies.comparer.Checker, err = e.copies.build(ctx, b)
	default:
		e.copies.comparer.Protocol = compare.Kattis
		e.copies.comparer.Checker, err = e.copies.buildByScript(ctx, b, checker)
	}
	if err != nil {
		return err
	}
	return e.writeBundle(e.Format.layout().checkerDir, b)
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// addScripts adds build and run if the checker needs them, and then returns the program that they call.
func (e *exporter) addScripts(b *bundle) (tool string) {
	script := testlibAdapter
	if e.comparer.Protocol == compare.Kattis {
		if b.language != runner.Python || len(b.files) == 1 {
			return ""
		}
		script = pythonLauncher
	}
	const compile = `cd "$(dirname "$0")" && %s -O2 %s -o checker %s -lm` + "\n"
	build, run := "", `"$here/checker"`
	switch b.language {
	case runner.C:
		tool = "cc"
		build = fmt.Sprintf(compile, tool, cmp.Or(e.standard(runner.C), "-std=gnu17"), b.main)
	case runner.CPP:
		tool = "c++"
		build = fmt.Sprintf(compile, tool, cmp.Or(e.standard(runner.CPP), "-std=gnu++20"), b.main)
	default:
		tool, run = "python3", `python3 "$here/`+b.main+`"`
	}
	b.files["build"], b.files["run"] = []byte("#!/bin/sh\n"+build), fmt.Appendf(nil, script, run)
	return tool
}

func (c *copies) buildByScript(ctx context.Context, b *bundle, original *runner.Program) (*runner.Program, error) {
	dir, err := c.unpack(b)
	if err != nil {
		return nil, err
	}
	sh, err := exec.LookPath("sh")
	if err != nil {
		return nil, err
	}
	env := []string{"PYTHONPATH=", "CPATH=", "C_INCLUDE_PATH=", "CPLUS_INCLUDE_PATH="}
	if b.language == runner.Python {
		// A version manager's python3 takes longer to start than a test takes to check.
		env = append(env, "PATH="+filepath.Dir(original.Args[0])+":"+os.Getenv("PATH"))
	}
	script := func(name string) *runner.Program {
		args := []string{sh, filepath.Join(dir, name)}
		return &runner.Program{Name: "the package's copy of " + b.origin, Args: args, Env: env, Dir: c.dir}
	}
	result, err := script("build").Run(ctx, nil, runner.Limits{Time: 5 * time.Minute, Memory: 4 << 30})
	if err == nil && result.Verdict != runner.OK {
		err = b.cannotBuild(result.Report())
	}
	return script("run"), err
}
