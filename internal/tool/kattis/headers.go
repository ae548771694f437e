package kattis

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A judge has only the standard headers, no -I, and in DOMjudge's checkers no subfolders. So
// each other header is put beside the source, and each directive is rewritten to name it there.

var include = lazy.Regexp(`(?m)^([ \t]*#[ \t]*include[ \t]*)(?:"([^"\n]+)"|<([^>\n]+)>)`)

// A headerSearch copies headers into a bundle.
type headerSearch struct {
	*bundle
	quoted, angled []string          // the folders for each kind of directive
	names          map[string]string // in the bundle, by the real path
}

// addHeaders takes the compiler's command, for its folders and its macros.
func (b *bundle) addHeaders(command []string) error {
	s := headerSearch{bundle: b, names: map[string]string{realPath(b.origin): b.main}}
	variable := map[runner.Language]string{runner.C: "C_INCLUDE_PATH", runner.CPP: "CPLUS_INCLUDE_PATH"}[b.language]
	s.angled = slices.Concat(
		flagValues(command, "-I"), filepath.SplitList(os.Getenv("CPATH")),
		flagValues(command, "-isystem"), filepath.SplitList(os.Getenv(variable)),
		[]string{"/usr/local/include"}, flagValues(command, "-idirafter"))
	s.quoted = slices.Concat(flagValues(command, "-iquote"), []string{filepath.Dir(b.origin)}, s.angled)
	if err := s.rewrite(b.main, b.origin); err != nil {
		return err
	}
	b.define(flagValues(command, "-D"))
	return nil
}

// flagValues reads both -Ifolder and -I folder.
func flagValues(command []string, flag string) (values []string) {
	for i, word := range command {
		if word == flag && i+1 < len(command) {
			values = append(values, command[i+1])
		} else if value, ok := strings.CutPrefix(word, flag); ok {
			values = append(values, value)
		}
	}
	return values
}

func realPath(file string) string {
	resolved, _ := filepath.EvalSymlinks(file)
	absolute, _ := filepath.Abs(cmp.Or(resolved, file))
	return absolute
}

func (s *headerSearch) rewrite(name, file string) (err error) {
	s.files[name] = include().ReplaceAllFunc(s.files[name], func(directive []byte) []byte {
		m := include().FindSubmatch(directive)
		header, dirs := string(m[3]), s.angled
		if m[2] != nil {
			header, dirs = string(m[2]), append([]string{filepath.Dir(file)}, s.quoted...)
		}
		found := findHeader(header, dirs)
		if found == "" || err != nil {
			return directive // the program was built, so this is a system header or an unused one
		}
		var copied string
		copied, err = s.copy(found)
		return fmt.Appendf(nil, `%s"%s"`, m[1], copied)
	})
	return err
}

func findHeader(header string, dirs []string) string {
	switch {
	case header == "bits/stdc++.h": // a judge has the real one, for which macOS needs a stand-in
		return ""
	case filepath.IsAbs(header):
		dirs = []string{""}
	case path.Base(header) == "testlib.h": // no judge has it, even where the system does
		dirs = append(slices.Clone(dirs), "/usr/include")
	}
	for _, dir := range dirs {
		if file := filepath.Join(dir, filepath.FromSlash(header)); isFile(file) {
			return file
		}
	}
	return ""
}

func (s *headerSearch) copy(file string) (string, error) {
	if name, seen := s.names[realPath(file)]; seen {
		return name, nil
	}
	name := safeName(filepath.Base(file))
	if extension := path.Ext(name); extension != ".h" && extension != ".hpp" {
		name += ".h" // a judge would compile a .cpp file a second time
	}
	name = unusedName(name, s.files)
	s.names[realPath(file)] = name
	if err := s.add(name, file); err != nil {
		return "", err
	}
	return name, s.rewrite(name, file)
}

// unusedName numbers a name that is taken.
func unusedName(name string, taken map[string][]byte) string {
	free, extension := name, path.Ext(name)
	for n := 2; ; n++ {
		if _, used := taken[free]; !used {
			return free
		}
		free = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	}
}

// define writes into the source those of the compiler's macros that it uses.
// Not even ONLINE_JUDGE is set by every judge.
func (b *bundle) define(macros []string) {
	for _, macro := range slices.Backward(macros) {
		name, value, hasValue := strings.Cut(macro, "=")
		if !hasValue {
			value = "1"
		}
		lines := fmt.Appendf(nil, "#ifndef %s\n#define %[1]s %s\n#endif\n", name, value)
		if b.mentions(name) && !bytes.Contains(b.files[b.main], lines) {
			b.files[b.main] = append(lines, b.files[b.main]...)
		}
	}
}
