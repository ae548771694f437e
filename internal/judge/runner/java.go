package runner

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// javaOptions are a judge's. The locale decides whether printf writes 0.5 or 0,5.
var javaOptions = []string{
	"-DONLINE_JUDGE=true", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US",
	"-XX:+UseSerialGC", "-XX:-UsePerfData",
}

// javaOverhead is more than the JVM needs for itself, beside the heap and the stack.
const javaOverhead = 256 << 20

var javaToken = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{}]|[\pL\pN_$]+`)

// publicClass returns the name that javac demands of the file.
func publicClass(text []byte) string {
	depth, public, previous := 0, false, ""
	for _, token := range javaToken().FindAllString(string(text), -1) {
		switch {
		case token[0] == '/' || token[0] == '"' || token[0] == '\'':
			continue
		case token == "{":
			depth++
		case token == "}":
			depth--
		case depth > 0:
			continue
		case public && slices.Contains([]string{"class", "enum", "record", "interface"}, previous):
			return token
		case token == "public":
			public = true
		}
		previous = token
	}
	return "Main"
}

// mainClass finds the compiled class that has a main method, the preferred one if several do.
func mainClass(dir, preferred string) (string, error) {
	var found string
	classes := os.DirFS(dir)
	err := fs.WalkDir(classes, ".", func(path string, _ fs.DirEntry, err error) error {
		name, isClass := strings.CutSuffix(path, ".class")
		if err != nil || !isClass {
			return err
		}
		code, err := fs.ReadFile(classes, path)
		// The constant pool holds the method's name, after its length.
		if bytes.Contains(code, []byte("\x00\x04main")) && (found == "" || strings.HasSuffix("/"+name, "/"+preferred)) {
			found = strings.ReplaceAll(name, "/", ".")
		}
		return err
	})
	if err == nil && found == "" {
		err = errors.New("no class has a main method")
	}
	return found, err
}
