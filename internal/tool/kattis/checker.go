package kattis

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// adapterTitle also tells a later export which protocol the package's checker speaks.
const adapterTitle = "# Calls a testlib checker, which wants the output as a file, as an output validator."

// checkerAdapter is completed by the command that runs a testlib checker. It decides as package compare does.
const checkerAdapter = `# ask OUTPUT MESSAGE sets points, or else status to 42 or 43. It exits if the checker fails.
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

// A juror is the checker or the interactor.
type juror struct {
	role     string
	original *runner.Program
	*bundle
}

// writeChecker makes one output validator of the checker and the interactor, if there are any.
func (e *exporter) writeChecker(ctx context.Context) error {
	e.copies.comparer = e.comparer
	jurors, err := e.gatherJurors(ctx)
	if err != nil || jurors == nil {
		return err
	}
	all := &bundle{origin: jurors[0].origin, files: map[string][]byte{}}
	for _, j := range jurors {
		for name, text := range j.files {
			if other, taken := all.files[name]; taken && !bytes.Equal(other, text) {
				return fmt.Errorf("the checker and the interactor each have their own %s; rename one", name)
			}
			all.files[name] = text
		}
	}
	tools := e.addScripts(all, jurors)
	canTry := runtime.GOOS != "windows" && !slices.ContainsFunc(tools, func(tool string) bool { return !isInstalled(tool) })
	if tools != nil && !canTry {
		e.warn("the %s's scripts were not tried, since they need %s on Unix", jurors[0].role, strings.Join(tools, " and "))
	}
	copies := map[string]*runner.Program{}
	if tools != nil && canTry {
		e.copies.comparer.Protocol = compare.Kattis
		copies[jurors[0].role], err = e.copies.buildByScript(ctx, all, jurors)
	} else {
		for _, j := range jurors {
			if err == nil {
				copies[j.role], err = e.copies.build(ctx, j.bundle)
			}
		}
	}
	if err != nil {
		return err
	}
	if e.copies.comparer.Checker = copies["checker"]; e.comparer.Interactive {
		e.copies.converse(copies["interactor"])
	}
	return e.writeBundle(e.Format.layout().checkerDir, all)
}

func (e *exporter) gatherJurors(ctx context.Context) (jurors []juror, err error) {
	for _, named := range []struct {
		role, name string
		recorded   *string
	}{{"interactor", e.Judging.Interactor, &e.record.Interactor}, {"checker", e.Judging.Checker, &e.record.Checker}} {
		if named.name == "" {
			continue
		}
		j := juror{role: named.role}
		if j.original, err = e.Judging.JuryBuilder().Open(ctx, named.name); err != nil {
			return nil, err
		}
		language, _ := runner.LanguageOf(named.name)
		if !isSource(j.original) || !slices.Contains([]runner.Language{runner.C, runner.CPP, runner.Python}, language) {
			return nil, fmt.Errorf("%s: a package's %s must be C, C++ or Python source, which every judge can run",
				named.name, j.role)
		}
		if j.bundle, err = e.gather(ctx, j.original); err != nil {
			return nil, err
		}
		if j.mentions("score.txt") || j.mentions("score_multiplier.txt") {
			e.warn("%s seems to give scores, for which the package is not set up; make it reject less than full marks",
				j.origin)
		}
		*named.recorded, jurors = j.main, append(jurors, j)
	}
	return jurors, nil
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// addScripts adds build and run if the jurors need them, and then returns the programs that they call.
func (e *exporter) addScripts(all *bundle, jurors []juror) (tools []string) {
	isKattis := e.comparer.Protocol == compare.Kattis
	if isKattis && (jurors[0].language != runner.Python || len(all.files) == 1) {
		return nil
	}
	const compile = `cd "$(dirname "$0")" && %s -O2 %s -o %s %s -lm` + "\n"
	var builds []string
	commands := map[string]string{}
	for _, j := range jurors {
		tool, standard := "cc", cmp.Or(e.standard(runner.C), "-std=gnu17")
		switch j.language {
		case runner.Python:
			tools, commands[j.role] = append(tools, "python3"), `python3 "$here/`+j.main+`"`
			continue
		case runner.CPP:
			tool, standard = "c++", cmp.Or(e.standard(runner.CPP), "-std=gnu++20")
		}
		tools, commands[j.role] = append(tools, tool), `"$here/`+j.role+`"`
		builds = append(builds, fmt.Sprintf(compile, tool, standard, j.role, j.main))
	}
	if len(builds) > 1 {
		builds[0] = "(" + strings.TrimSpace(builds[0]) + ") || exit\n"
	}
	run := adapter(commands["interactor"], commands["checker"])
	if isKattis {
		run = fmt.Sprintf(pythonLauncher, commands[jurors[0].role])
	}
	all.files["build"], all.files["run"] = []byte("#!/bin/sh\n"+strings.Join(builds, "")), []byte(run)
	return append([]string{"sh"}, slices.Compact(tools)...)
}

func (c *copies) buildByScript(ctx context.Context, b *bundle, jurors []juror) (*runner.Program, error) {
	dir, err := c.unpack(b)
	if err != nil {
		return nil, err
	}
	sh, err := exec.LookPath("sh")
	if err != nil {
		return nil, err
	}
	env := []string{"PYTHONPATH=", "CPATH=", "C_INCLUDE_PATH=", "CPLUS_INCLUDE_PATH="}
	for _, j := range jurors {
		if j.language == runner.Python {
			// A version manager's python3 takes longer to start than a test takes to check.
			env = append(env, "PATH="+filepath.Dir(j.original.Args[0])+":"+os.Getenv("PATH"))
		}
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
