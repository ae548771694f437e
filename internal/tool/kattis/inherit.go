package kattis

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"go.yaml.in/yaml/v3"
)

// recordFile holds what the format's own files do not tell of an export. The first release wrote none.
const recordFile = "ccfg-export.yaml"

type record struct {
	Count      int      `yaml:"count,omitempty"`
	MaxBytes   int64    `yaml:"max_bytes,omitempty"`
	Subtask    string   `yaml:"subtask,omitempty"`
	Where      []string `yaml:"where,omitempty"`
	Checker    string   `yaml:"checker,omitempty"`
	Interactor string   `yaml:"interactor,omitempty"`
	OwnInput   bool     `yaml:"own_input_section,omitempty"`
	Examples   []string `yaml:"examples,omitempty"`
	Drawn      []string `yaml:"drawn_samples,omitempty"`
	// Derived are values of problem.yaml that ccfg worked out. Any other there is the setter's choice.
	Derived struct {
		Name       string  `yaml:"name,omitempty"`
		Output     int64   `yaml:"output,omitempty"`
		Multiplier float64 `yaml:"time_multiplier,omitempty"`
	} `yaml:"derived,omitempty"`
}

func (r *record) noteSample(t test) {
	switch t.kind {
	case example:
		r.Examples = append(r.Examples, t.name)
	case drawn:
		r.Drawn = append(r.Drawn, t.name)
	}
}

// inherited is what an export takes from the package that no field of Problem can say.
type inherited struct {
	statement  string // its name in the package
	name       string
	derived    string // the name, before any change by hand
	samples    []sample
	multiplier float64
	wrong      bool // the wrong solutions stay
}

// An Inheritance says what Inherit took.
type Inheritance struct {
	// Kept describes each setting, mostly as its flag.
	Kept    []string
	HasSeed bool
}

// An heir reads an earlier package into the settings of the next.
type heir struct {
	*Problem
	*Options
	Inheritance
	dir   string
	given func(flag string) bool
	lost  []string // what cannot be kept

	hasMetadata bool // problem.yaml is there
	record      record
	problem     problemFile
	files       folder.Record
	groupsOf    map[string]groupFile // by folder
}

// Inherit takes each setting whose flag was not given from the package in dir, if there is one. It reads
// the package as the judge would, so it also keeps what was changed there by hand. What it cannot keep is an error.
func Inherit(dir string, p *Problem, o *Options, given func(flag string) bool) (Inheritance, error) {
	h := &heir{Problem: p, Options: o, dir: dir, given: given, groupsOf: map[string]groupFile{}}
	if err := folder.Recover(dir); err != nil {
		return Inheritance{}, err
	}
	h.hasMetadata = isFile(filepath.Join(dir, problemYAML))
	if !h.hasMetadata && !isFile(filepath.Join(dir, fileList)) {
		return Inheritance{}, nil
	}
	h.inherited.wrong = !given("wrong")
	for _, step := range []func() error{
		h.read, h.takePlan, h.takeLimits, h.takeComparison, h.takeChecker, h.takePoints, h.takeStatement, h.takeSamples,
	} {
		if err := step(); err != nil {
			return Inheritance{}, err
		}
	}
	if len(h.lost) > 0 {
		return Inheritance{}, fmt.Errorf("%s would lose %s; pass --fresh to let that go",
			dir, strings.Join(h.lost, ", and "))
	}
	return h.Inheritance, nil
}

func readYAML(dir, name string, into any) error {
	text, err := readText(dir, name)
	if err == nil {
		err = yaml.Unmarshal([]byte(text), into)
	}
	if err != nil {
		return fmt.Errorf("cannot keep what %s says: %w", filepath.Join(dir, name), err)
	}
	return nil
}

func (h *heir) read() (err error) {
	if h.files, err = readList(h.dir); err != nil {
		return err
	}
	for _, name := range filesUnder(h.dir, "data") {
		if isGroupFile(name) {
			var file groupFile
			if err := readYAML(h.dir, name, &file); err != nil {
				return err
			}
			h.groupsOf[path.Dir(name)] = file
		}
	}
	return cmp.Or(readYAML(h.dir, recordFile, &h.record), readYAML(h.dir, problemYAML, &h.problem))
}

// take sets a field to the earlier value, unless that is zero or the flag was given.
func take[T comparable](h *heir, flag string, field *T, earlier T, shown any) {
	var zero T
	if !h.given(flag) && earlier != zero {
		*field = earlier
		h.Kept = append(h.Kept, strings.TrimSpace(fmt.Sprintf("--%s %v", flag, shown)))
	}
}

var seedComment = lazy.Regexp(`with seed (\d+)\.`)

func (h *heir) takePlan() error {
	if version := h.problem.Version; version != "" && !strings.HasPrefix(string(version), string(Legacy)) {
		take(h, "format", &h.Format, V2025, V2025)
	}
	take(h, "count", &h.Count, h.record.Count, h.record.Count)
	take(h, "max-bytes", &h.MaxBytes, h.record.MaxBytes, runner.FormatSize(h.record.MaxBytes))
	take(h, "subtask", &h.Subtask, h.record.Subtask, h.record.Subtask)
	if !h.given("where") {
		h.Where = h.record.Where
		for _, constraint := range h.Where {
			h.Kept = append(h.Kept, fmt.Sprintf("--where %q", constraint))
		}
	}
	grammar, err := readText(h.dir, grammarFile)
	if m := seedComment().FindStringSubmatch(grammar); m != nil && !h.given("seed") {
		h.Seed, err = strconv.ParseUint(m[1], 10, 64)
		h.HasSeed, h.Kept = true, append(h.Kept, "--seed "+m[1])
	}
	return err
}

func (h *heir) takeLimits() error {
	earlier, limits := h.problem.Limits, &h.Judging.Limits
	text, err := readText(h.dir, timeLimitFile)
	if text != "" && earlier.Time == 0 {
		if earlier.Time, err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil && !h.given("time-limit") {
			return fmt.Errorf("%s is not a number of seconds", filepath.Join(h.dir, timeLimitFile))
		}
	} else if err != nil {
		return err
	}
	limit := time.Duration(math.Round(max(0, earlier.Time)*1000)) * time.Millisecond
	take(h, "time-limit", &limits.Time, limit, limit)
	take(h, "memory-limit", &limits.Memory, earlier.Memory<<20, runner.FormatSize(earlier.Memory<<20))
	if earlier.Output != h.record.Derived.Output {
		take(h, "output-limit", &limits.Output, earlier.Output<<20, runner.FormatSize(earlier.Output<<20))
	}
	if earlier.Multiplier != h.record.Derived.Multiplier {
		h.inherited.multiplier = earlier.Multiplier
	}
	return nil
}

func (h *heir) takeComparison() error {
	var distinct []string
	for _, dir := range slices.Sorted(maps.Keys(h.groupsOf)) {
		file := h.groupsOf[dir]
		if flags := strings.TrimSpace(file.OutputFlags + " " + strings.Join(file.OutputArgs, " ")); flags != "" {
			distinct = append(distinct, flags)
		}
	}
	if distinct = slices.Compact(distinct); len(distinct) > 1 && !h.given("tolerance") {
		h.lost = append(h.lost, "the groups' own ways to compare outputs")
		return nil
	}
	words := strings.Fields(h.problem.ValidatorFlags + " " + strings.Join(distinct, " "))
	for i := 0; i < len(words); i++ {
		flag, tolerance := words[i], 0.0
		if i+1 < len(words) && strings.HasPrefix(flag, "float_") {
			i++
			tolerance, _ = strconv.ParseFloat(words[i], 64)
		}
		switch {
		case flag == "case_sensitive":
			take(h, "case-sensitive", &h.Judging.CaseSensitive, true, "")
		case flag == "float_tolerance" && tolerance > 0:
			take(h, "tolerance", &h.Judging.Tolerance, tolerance, tolerance)
		case !strings.HasPrefix(flag, "float_") || !h.given("tolerance"):
			h.lost = append(h.lost, "the flag "+flag+" of its output validator")
		}
	}
	return nil
}

func (h *heir) takeChecker() error {
	for _, word := range slices.Concat(words(h.problem.Type), strings.Fields(h.problem.Validation)) {
		isKept := word == "interactive" && (h.record.Interactor != "" || h.given("interactor"))
		if !isKept && !slices.Contains([]string{"pass-fail", "scoring", "default", "custom"}, word) {
			h.lost = append(h.lost, "its type, "+word)
		}
	}
	if h.record.Interactor != "" {
		h.takeJuror("interactor", &h.Judging.Interactor, h.record.Interactor)
	}
	// An output validator that ccfg did not write is replaced by a new interactor too.
	if h.record.Checker != "" || h.record.Interactor == "" && !h.given("interactor") {
		h.takeJuror("checker", &h.Judging.Checker, h.record.Checker)
	}
	return nil
}

// takeJuror keeps the checker or the interactor, whose main file has that name unless it is "".
func (h *heir) takeJuror(flag string, field *string, main string) {
	files := filesUnder(h.dir, checkerDirs...)
	var sources []string
	protocol, ownScripts := compare.Kattis, false
	for _, name := range files {
		if _, known := runner.LanguageOf(name); known && (main == "" || path.Base(name) == main) {
			sources = append(sources, name)
		}
		if path.Base(name) == "run" {
			script, _ := readText(h.dir, name)
			if strings.Contains(script, adapterTitle) || strings.Contains(script, interactorTitle) {
				protocol = compare.Testlib
			} else {
				ownScripts = h.files[name] == folder.Unknown
			}
		}
	}
	switch {
	case len(files) == 0:
	case h.given(flag):
		// The same program, named again, speaks the same protocol.
		same := len(sources) == 1 && path.Base(sources[0]) == safeName(filepath.Base(*field))
		if same && protocol == compare.Kattis {
			take(h, "checker-protocol", &h.Judging.CheckerProtocol, protocol, protocol)
		}
	case len(sources) != 1 || ownScripts:
		h.lost = append(h.lost, fmt.Sprintf("its %s, unless --%[1]s names one", flag))
	default:
		file := filepath.Join(h.dir, filepath.FromSlash(sources[0]))
		take(h, flag, field, file, file)
		take(h, "checker-protocol", &h.Judging.CheckerProtocol, protocol, protocol)
	}
}

// words reads a string of words, or a list.
func words(node yaml.Node) []string {
	list := strings.Fields(node.Value)
	for _, item := range node.Content {
		list = append(list, item.Value)
	}
	return list
}

func (h *heir) takePoints() error {
	secret := h.groupsOf[secretDir]
	scores := slices.Contains(words(h.problem.Type), "scoring") ||
		!h.hasMetadata && (secret.GraderFlags != "" || secret.MaxScore != nil)
	if h.given("points") || !scores {
		return nil
	}
	h.Points = map[string]int{}
	var shown []string
	for _, dir := range slices.Sorted(maps.Keys(h.groupsOf)) {
		file := h.groupsOf[dir]
		points := cmp.Or(file.AcceptScore, file.MaxScore)
		if path.Dir(dir) != secretDir || points == nil {
			continue
		}
		name := groupName(dir + "/")
		args := append(strings.Fields(file.InputFlags), words(file.InputArgs)...)
		if len(args) == 2 && args[0] == "--group" {
			name = args[1]
		}
		if h.Points[name] = int(*points); float64(h.Points[name]) != *points {
			h.lost = append(h.lost, "the fraction of a point in "+dir)
		}
		shown = append(shown, fmt.Sprintf("%s=%g", name, *points))
	}
	if len(shown) == 0 {
		h.lost = append(h.lost, "its scoring, unless --points gives one")
	}
	h.Kept = append(h.Kept, "--points "+strings.Join(shown, ","))
	return nil
}

func (h *heir) takeStatement() error {
	h.inherited.name, h.inherited.derived = englishName(h.problem.Name), h.record.Derived.Name
	if name := h.inherited.name; name != h.record.Derived.Name && name != filepath.Base(h.dir) {
		take(h, "name", &h.Name, name, strconv.Quote(name))
	}
	if take(h, "input-section", &h.OwnInput, h.record.OwnInput, "own"); h.given("statement") {
		return nil
	}
	for _, name := range filesUnder(h.dir, statementDirs...) {
		isOurs := name == Legacy.layout().statement() || name == V2025.layout().statement()
		if isOurs || h.inherited.statement == "" && strings.HasPrefix(path.Base(name), "problem.") {
			h.inherited.statement = name
		}
	}
	if h.inherited.statement != "" {
		h.Kept = append(h.Kept, "the statement")
	}
	return nil
}

// takeSamples keeps the examples unless there is a new statement, and the other samples unless there are new ones.
func (h *heir) takeSamples() error {
	for _, file := range filesUnder(h.dir, sampleDir) {
		name, isInput := strings.CutSuffix(file, ".in")
		s := sample{kind: givenSample, origin: filepath.Join(h.dir, filepath.FromSlash(file))}
		flag := "sample"
		if slices.Contains(h.record.Examples, name) {
			s.kind, flag = example, "statement"
		}
		// One that the setter added or edited stays where it is.
		digest, listed := h.files[file]
		edited := digest != folder.Unknown && digest != folder.DigestOf(s.origin)
		if !isInput || !listed || edited || h.given(flag) || slices.Contains(h.record.Drawn, name) {
			continue
		}
		var err error
		if s.input, err = readText(h.dir, file); err == nil && (s.kind == example || h.record.Interactor != "") {
			s.answer, err = readText(h.dir, name+".ans")
		}
		if err != nil {
			return err
		}
		h.inherited.samples = append(h.inherited.samples, s)
	}
	if n := len(h.inherited.samples); n > 0 {
		h.Kept = append(h.Kept, plural.Of(n, "sample"))
	}
	return nil
}
