package kattis

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
)

const (
	problemYAML = "problem.yaml"
	grammarFile = "ccfg-grammar.ccfg"
)

// A problemFile holds the keys of problem.yaml that ccfg writes, which ourKeys lists.
type problemFile struct {
	Version        Format     `yaml:"problem_format_version,omitempty"`
	Type           yaml.Node  `yaml:"type,omitempty"`
	Name           yaml.Node  `yaml:"name"`
	UUID           string     `yaml:"uuid"`
	Validation     string     `yaml:"validation,omitempty"`
	ValidatorFlags string     `yaml:"validator_flags,omitempty"`
	Grading        grading    `yaml:"grading,omitempty"`
	Limits         limitsFile `yaml:"limits,omitempty"`
}

// ourKeys are by the key above them. All others are the setter's, such as the licence.
var ourKeys = map[string][]string{
	"":        {"problem_format_version", "type", "name", "uuid", "validation", "validator_flags", "grading", "limits"},
	"grading": {"show_test_data_groups"},
	"limits":  {"time_limit", "time_resolution", "time_multiplier", "memory", "output", "code"},
}

type grading struct {
	ShowGroups bool `yaml:"show_test_data_groups,omitempty"`
}

// A groupFile holds the keys of both formats. The legacy ones come first.
type groupFile struct {
	InputFlags  string   `yaml:"input_validator_flags,omitempty"`
	OutputFlags string   `yaml:"output_validator_flags,omitempty"`
	OnReject    string   `yaml:"on_reject,omitempty"`
	GraderFlags string   `yaml:"grader_flags,omitempty"`
	AcceptScore *float64 `yaml:"accept_score,omitempty"`
	Range       string   `yaml:"range,omitempty"`

	InputArgs  yaml.Node `yaml:"input_validator_args,omitempty"`
	OutputArgs []string  `yaml:"output_validator_args,omitempty,flow"`
	MaxScore   *float64  `yaml:"max_score,omitempty"`
}

func (e *exporter) writeMetadata(context.Context) error {
	if err := e.writeProblemFile(); err != nil {
		return err
	}
	files := e.groupsLegacy()
	if e.Format == V2025 {
		files = e.groups2025()
		e.warnOfLaggingTools()
	}
	for _, dir := range slices.Sorted(maps.Keys(files)) {
		if err := e.writeYAML(path.Join(dir, e.Format.layout().groupFile), files[dir]); err != nil {
			return err
		}
	}
	const comment = "// The tests and the input validator were made from this grammar by ccfg, with seed %d.\n\n%s"
	if err := e.update.Write(grammarFile, fmt.Appendf(nil, comment, e.Seed, e.Grammar)); err != nil {
		return err
	}
	e.record.Count, e.record.MaxBytes, e.record.Subtask, e.record.Where = e.Count, e.MaxBytes, e.Subtask, e.Where
	e.record.OwnInput = e.OwnInput
	return e.writeYAML(recordFile, e.record)
}

func (e *exporter) warnOfLaggingTools() {
	if len(e.Points) > 0 {
		e.warn("the points follow the 2025-09 specification, but bt refuses max_score and DOMjudge ignores it; " +
			"Kattis and DOMjudge score --format legacy")
	}
	if flags := e.comparisonFlags(); flags != nil {
		e.warn("DOMjudge does not read %s from a 2025-09 package; give it --format legacy", strings.Join(flags, " "))
	}
}

// writeProblemFile changes only ccfg's keys in the file that is there.
func (e *exporter) writeProblemFile() (err error) {
	var earlier problemFile
	var document yaml.Node
	if err := cmp.Or(readYAML(e.dir, problemYAML, &earlier), readYAML(e.dir, problemYAML, &document)); err != nil {
		return err
	}
	problem := problemFile{Name: earlier.Name, UUID: cmp.Or(earlier.UUID, e.newUUID())}
	if englishName(earlier.Name) != e.Name || e.Format == Legacy && earlier.Name.Kind == yaml.MappingNode {
		// Quoted, since judges read YAML 1.1, where a plain "no" or "1:30" is not text.
		problem.Name = yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: e.Name}
	}
	if problem.Limits, err = e.limits(earlier.Limits); err != nil {
		return err
	}
	if len(e.Points) > 0 {
		problem.Type.SetString("scoring")
	}
	if e.Format == V2025 {
		if problem.Version = V2025; e.comparer.Interactive {
			types := []string{cmp.Or(problem.Type.Value, "pass-fail"), "interactive"}
			_ = problem.Type.Encode(types) // strings always encode
			problem.Type.Style = yaml.FlowStyle
		}
	} else {
		problem.ValidatorFlags = strings.Join(e.comparisonFlags(), " ")
		problem.Grading.ShowGroups = len(e.Points) > 0
		if e.comparer.Interactive {
			problem.Validation = "custom interactive"
		} else if e.comparer.Checker != nil {
			problem.Validation = "custom"
		}
	}
	var ours yaml.Node
	if err := ours.Encode(problem); err != nil {
		return err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return e.writeYAML(problemYAML, &ours)
	}
	merge(document.Content[0], &ours, "")
	return e.writeYAML(problemYAML, &document)
}

// keyIndex returns where a key is in a mapping's content, or -1.
func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// merge gives ourKeys in a mapping the values that they have in ours, or none. Comments stay.
func merge(mapping, ours *yaml.Node, above string) {
	for _, key := range ourKeys[above] {
		at, value := keyIndex(mapping, key), &yaml.Node{Kind: yaml.MappingNode}
		if i := keyIndex(ours, key); i >= 0 {
			value = ours.Content[i+1]
		}
		if at >= 0 && ourKeys[key] != nil && mapping.Content[at+1].Kind == yaml.MappingNode {
			merge(mapping.Content[at+1], value, key)
			value = mapping.Content[at+1]
		}
		switch absent := value.Kind == yaml.MappingNode && len(value.Content) == 0; {
		case at >= 0 && absent:
			mapping.Content = slices.Delete(mapping.Content, at, at+2)
		case at >= 0:
			value.LineComment, mapping.Content[at+1] = mapping.Content[at+1].LineComment, value
		case !absent:
			mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
		}
	}
}

// englishName reads a name, which 2025-09 may give in several languages.
func englishName(name yaml.Node) string {
	if at := keyIndex(&name, "en"); at >= 0 {
		return name.Content[at+1].Value
	}
	return name.Value
}

// writeYAML leaves out a file with no keys, which DOMjudge would refuse.
func (e *exporter) writeYAML(name string, value any) error {
	data, err := yaml.Marshal(value)
	if err != nil || string(data) == "{}\n" {
		return err
	}
	return e.update.Write(name, data)
}

// newUUID comes from the problem and the seed, so that an export can be repeated byte for byte.
func (e *exporter) newUUID() string {
	h := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", e.Name, e.Statement.Text, e.Grammar, e.Seed))
	h[6], h[8] = h[6]&0x0f|0x80, h[8]&0x3f|0x80 // version 8: made by the application's own method
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

// comparisonFlags go to the judge's own output validator, or to a checker that speaks its protocol.
func (e *exporter) comparisonFlags() []string {
	if (e.comparer.Checker != nil || e.comparer.Interactive) && e.comparer.Protocol != compare.Kattis {
		return nil
	}
	return e.comparer.KattisFlags()
}

func (e *exporter) totalPoints() (total int) {
	for _, points := range e.Points {
		total += points
	}
	return total
}

func (e *exporter) groupsLegacy() map[string]groupFile {
	files := map[string]groupFile{}
	upTo := func(points int) string { return fmt.Sprint("0 ", points) }
	for _, g := range e.groups {
		file := groupFile{InputFlags: strings.Join(g.validatorArgs(), " ")}
		if len(e.Points) > 0 {
			file.OnReject, file.GraderFlags = "break", "min"
			file.AcceptScore, file.Range = new(float64(e.Points[g.name])), upTo(e.Points[g.name])
		}
		files[g.dir] = file
	}
	if len(e.Points) > 0 {
		// In DOMjudge a group inherits nothing, so each that must go on after a failure says so.
		all := upTo(e.totalPoints())
		files["data"] = groupFile{OnReject: "continue", GraderFlags: "ignore_sample", Range: all}
		files[sampleDir] = groupFile{
			OnReject: "continue", GraderFlags: "first_error", AcceptScore: new(0.0), Range: upTo(0),
		}
		files[secretDir] = groupFile{
			OnReject: "continue", GraderFlags: "first_error accept_if_any_accepted", Range: all,
		}
	}
	return files
}

func (e *exporter) groups2025() map[string]groupFile {
	// Readers differ on what a group inherits, so each states the comparison.
	plain := groupFile{OutputArgs: e.comparisonFlags()}
	secret := plain
	if len(e.Points) > 0 {
		secret.MaxScore = new(float64(e.totalPoints()))
	}
	files := map[string]groupFile{sampleDir: plain, secretDir: secret}
	if !e.hasGroups() {
		return files
	}
	for _, g := range e.groups {
		file := plain
		// Even an empty list is written, since only a folder with this file is a group.
		_ = file.InputArgs.Encode(g.validatorArgs()) // strings always encode
		file.InputArgs.Style = yaml.FlowStyle
		if len(e.Points) > 0 {
			file.MaxScore = new(float64(e.Points[g.name]))
		}
		files[g.dir] = file
	}
	return files
}
