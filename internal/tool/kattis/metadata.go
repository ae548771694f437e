package kattis

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

type problemFile struct {
	Version        Format     `yaml:"problem_format_version,omitempty"`
	Type           string     `yaml:"type,omitempty"`
	Name           yaml.Node  `yaml:"name"`
	UUID           string     `yaml:"uuid"`
	Validation     string     `yaml:"validation,omitempty"`
	ValidatorFlags string     `yaml:"validator_flags,omitempty"`
	Grading        grading    `yaml:"grading,omitempty"`
	Limits         limitsFile `yaml:"limits,omitempty"`
	// Own holds the keys that only a setter writes, such as the licence.
	Own map[string]yaml.Node `yaml:",inline"`
}

type grading struct {
	ShowGroups bool `yaml:"show_test_data_groups,omitempty"`
}

type limitsFile struct {
	Time       float64 `yaml:"time_limit,omitempty"`
	Resolution float64 `yaml:"time_resolution,omitempty"`
	Memory     int64   `yaml:"memory,omitempty"`
	Output     int64   `yaml:"output,omitempty"`
}

// A groupFile holds the keys of both formats. The legacy ones come first.
type groupFile struct {
	InputFlags  string `yaml:"input_validator_flags,omitempty"`
	OnReject    string `yaml:"on_reject,omitempty"`
	GraderFlags string `yaml:"grader_flags,omitempty"`
	AcceptScore *int   `yaml:"accept_score,omitempty"`
	Range       string `yaml:"range,omitempty"`

	InputArgs  []string `yaml:"input_validator_args,omitempty,flow"`
	OutputArgs []string `yaml:"output_validator_args,omitempty,flow"`
	MaxScore   *int     `yaml:"max_score,omitempty"`
}

func (e *exporter) writeMetadata(groups []group) error {
	earlier, err := e.earlierMetadata()
	if err != nil {
		return err
	}
	problem := problemFile{
		// Quoted, since judges read YAML 1.1, where a plain "no" or "1:30" is not text.
		Name:   yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: e.Name},
		UUID:   cmp.Or(earlier.UUID, e.newUUID()),
		Own:    earlier.Own,
		Limits: e.limits(),
	}
	if len(e.Points) > 0 {
		problem.Type = "scoring"
	}
	files := e.groups2025(groups)
	if e.Format == V2025 {
		problem.Version = V2025
	} else {
		files = e.groupsLegacy(groups)
		problem.ValidatorFlags = strings.Join(e.comparisonFlags(), " ")
		problem.Grading.ShowGroups = len(e.Points) > 0
		if e.Comparer.Checker != nil {
			problem.Validation = "custom"
		}
		// This format has no key for the time limit; judges read it from a file.
		if e.Limits.Time > 0 {
			if err := e.stage.write(".timelimit", fmt.Appendln(nil, e.Limits.Time.Seconds())); err != nil {
				return err
			}
		}
	}
	for dir, file := range files {
		if err := e.writeYAML(path.Join(dir, e.Format.layout().groupFile), file); err != nil {
			return err
		}
	}
	source := fmt.Sprintf("// The tests and the input validator were made from this grammar by ccfg, with seed %d.\n\n%s", e.Seed, e.Grammar)
	if err := e.stage.write("ccfg-grammar.ccfg", []byte(source)); err != nil {
		return err
	}
	return e.writeYAML("problem.yaml", problem)
}

func (e *exporter) writeYAML(name string, value any) error {
	data, err := yaml.Marshal(value)
	if err != nil || string(data) == "{}\n" {
		return err
	}
	return e.stage.write(name, data)
}

// earlierMetadata reads the problem.yaml that is about to be replaced, if there is one.
func (e *exporter) earlierMetadata() (earlier problemFile, err error) {
	file := filepath.Join(e.stage.target, "problem.yaml")
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return earlier, nil
	}
	if err == nil {
		err = yaml.Unmarshal(data, &earlier)
	}
	if err != nil {
		return earlier, fmt.Errorf("cannot keep what %s says: %w", file, err)
	}
	return earlier, nil
}

// newUUID comes from the problem and the seed, so that an export can be repeated byte for byte.
func (e *exporter) newUUID() string {
	h := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", e.Name, e.Statement.Text, e.Grammar, e.Seed))
	h[6], h[8] = h[6]&0x0f|0x80, h[8]&0x3f|0x80 // version 8: made by the application's own method
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

func (e *exporter) limits() limitsFile {
	const defaultOutputMiB = 8
	mebibytes := func(bytes int64) int64 { return (bytes + 1<<20 - 1) >> 20 }
	l := limitsFile{Memory: mebibytes(e.Limits.Memory), Output: mebibytes(e.Limits.Output)}
	// Kattis wants room for twice the longest answer.
	if needed := mebibytes(2 * int64(e.longestAnswer)); l.Output == 0 && needed > defaultOutputMiB {
		l.Output = needed
	}
	if e.Format == V2025 {
		l.Time = e.Limits.Time.Seconds()
		if e.Limits.Time%time.Second != 0 {
			l.Resolution = l.Time // the limit must be a multiple of it
		}
	}
	return l
}

func (e *exporter) comparisonFlags() (flags []string) {
	if e.Comparer.Checker != nil {
		return nil
	}
	if e.Comparer.CaseSensitive {
		flags = append(flags, "case_sensitive")
	}
	if e.Comparer.Tolerance > 0 {
		flags = append(flags, "float_tolerance", strconv.FormatFloat(e.Comparer.Tolerance, 'g', -1, 64))
	}
	return flags
}

func (e *exporter) totalPoints() (total int) {
	for _, points := range e.Points {
		total += points
	}
	return total
}

func (e *exporter) groupsLegacy(groups []group) map[string]groupFile {
	files := map[string]groupFile{}
	upTo := func(points int) string { return fmt.Sprint("0 ", points) }
	for _, g := range groups {
		file := groupFile{InputFlags: strings.Join(g.validatorArgs(), " ")}
		if len(e.Points) > 0 {
			file.OnReject, file.GraderFlags = "break", "min"
			file.AcceptScore, file.Range = new(e.Points[g.name]), upTo(e.Points[g.name])
		}
		files[g.dir] = file
	}
	if len(e.Points) > 0 {
		files["data"] = groupFile{OnReject: "continue", GraderFlags: "ignore_sample", Range: upTo(e.totalPoints())}
		files[sampleDir] = groupFile{GraderFlags: "first_error", AcceptScore: new(0), Range: upTo(0)}
		files[secretDir] = groupFile{GraderFlags: "first_error accept_if_any_accepted"}
	}
	return files
}

func (e *exporter) groups2025(groups []group) map[string]groupFile {
	// Readers differ on what a group inherits, so each states the comparison.
	plain := groupFile{OutputArgs: e.comparisonFlags()}
	secret := plain
	if len(e.Points) > 0 {
		secret.MaxScore = new(e.totalPoints())
	}
	files := map[string]groupFile{sampleDir: plain, secretDir: secret}
	for _, g := range groups {
		file := plain
		file.InputArgs = g.validatorArgs()
		if len(e.Points) > 0 {
			file.MaxScore = new(e.Points[g.name])
		}
		files[g.dir] = file
	}
	return files
}
