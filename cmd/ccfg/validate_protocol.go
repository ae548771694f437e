package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/input/boundslog"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/cpp"
	"github.com/ccfg-lang/ccfg-go/internal/tool/validate"
)

// protocolFlags make validate answer as a judge's input validator does.
type protocolFlags struct {
	Protocol        string `group:"As a judge's validator" enum:",testlib,kattis" default:"" placeholder:"testlib|kattis" help:"Exit as that judge expects (0 and 3, or 42 and 43), and ignore unknown arguments."`
	Group           string `group:"As a judge's validator" placeholder:"NAME" help:"The test's group, which picks the subtask of that name."`
	OverviewLog     string `group:"As a judge's validator" name:"testOverviewLogFileName" placeholder:"FILE" help:"Write which bounds a valid input hits, as testlib does."`
	ConstraintsFile string `group:"As a judge's validator" name:"constraints_file" placeholder:"FILE" help:"The same, as BAPCtools reads it."`
}

// verdictStatuses are a protocol's exit statuses.
type verdictStatuses struct{ valid, invalid, undecided int }

func (f *protocolFlags) statuses() verdictStatuses {
	if f.Protocol == "kattis" {
		return verdictStatuses{valid: 42, invalid: 43, undecided: exitUndecided}
	}
	return verdictStatuses{valid: 0, invalid: 3, undecided: exitCannotRun}
}

// dropJudgeFlags drops, under --protocol, the flags that validate does not have,
// each with the value after it. Judges pass flags that are meant for other validators.
func dropJudgeFlags(args []string, command *kong.Node) []string {
	if !slices.ContainsFunc(args, func(arg string) bool { return arg == "--protocol" || strings.HasPrefix(arg, "--protocol=") }) {
		return args
	}
	takesValue := map[string]bool{}
	for _, flag := range slices.Concat(command.AllFlags(false)...) {
		takesValue["--"+flag.Name] = !flag.IsBool()
	}
	var kept []string
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		switch wantsValue, known := takesValue[name]; {
		case wantsValue && !hasValue && i+1 < len(args):
			i++
			kept = append(kept, name+"="+args[i])
		case known || !strings.HasPrefix(name, "-") || name == "-":
			kept = append(kept, args[i])
		case !hasValue && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"):
			i++
		}
	}
	return kept
}

// serve validates one input for a judge.
func (c *validateCmd) serve(ctx context.Context) error {
	if c.Fix || c.JSON {
		return errors.New("--protocol answers with its exit status, so it takes no --fix or --json")
	}
	g, err := c.compileGrammar(c.Grammar)
	if err != nil {
		return err
	}
	file, err := c.sortArguments(g)
	if err != nil {
		return err
	}
	if c.Group != "" && len(g.Subtasks()) > 0 && !cpp.IsOpenGroup(g, c.Group) {
		if c.Subtask != "" && c.Subtask != c.Group {
			return fmt.Errorf("the group %s and --subtask %s differ", c.Group, c.Subtask)
		}
		if g, err = g.Subtask(c.Group); err != nil {
			return err
		}
	}
	var summary *reach.Summary
	if c.OverviewLog != "" || c.ConstraintsFile != "" {
		summary = new(reach.Summary)
	}
	v := validate.File(ctx, g, file, c.options(), summary)
	if v.Err != nil {
		return v.Err
	}
	status := c.statuses().valid
	if v.Verdict != validate.Valid {
		note(verdictText(v))
		if status = c.statuses().invalid; v.Verdict == validate.Undecided {
			status = c.statuses().undecided
		}
	} else if summary != nil {
		log := boundslog.New(g.Program(), summary)
		err := errors.Join(writeLog(c.OverviewLog, log.Testlib(g.Program())), writeLog(c.ConstraintsFile, log.Constraints()))
		if err != nil {
			return err
		}
	}
	return &exitError{status: status}
}

// sortArguments takes each bare argument as a group or as the input, which it returns.
func (c *validateCmd) sortArguments(g *core.Grammar) (string, error) {
	var files []string
	for _, arg := range c.Inputs {
		if slices.Contains(g.Subtasks(), arg) && (c.Group == "" || c.Group == arg) {
			c.Group = arg
		} else if _, err := os.Stat(arg); err == nil || arg == "-" {
			files = append(files, arg)
		} else if !cpp.IsOpenGroup(g, arg) {
			fmt.Fprintf(os.Stderr, "ccfg: ignoring the argument %q, which is neither a file nor a subtask\n", arg)
		}
	}
	switch {
	case len(files) > 1:
		return "", errors.New("--protocol validates one input at a time")
	case len(files) == 1:
		return files[0], nil
	}
	return "-", nil
}

// writeLog replaces the file, which the judge names and may have made. As in
// testlib, "stdout" and "stderr" are those streams.
func writeLog(path, text string) (err error) {
	switch path {
	case "":
	case "stdout":
		_, err = os.Stdout.WriteString(text)
	case "stderr":
		_, err = os.Stderr.WriteString(text)
	default:
		err = atomicfile.WriteBytes(path, []byte(text), true)
	}
	return err
}
