package textfile

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, data := range map[string]string{
		"clean":             "a\n≤\n",
		"CRLF and a mark":   "\ufeffa\r\n≤\r\n",
		"CR":                "a\r≤\r",
		"UTF-16, little":    "\xff\xfea\x00\r\x00\n\x00\x64\x22\n\x00",
		"UTF-16, big":       "\xfe\xff\x00a\x00\n\x22\x64\x00\n",
		"UTF-16, with none": "a\x00\n\x00\x64\x22\n\x00",
	} {
		if got, err := Decode([]byte(data)); got != "a\n≤\n" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for data, want := range map[string]string{
		"\x7fELF\x02\x00\x00": "binary",
		"a\nb \xd7 c\n":       "line 2 is not UTF-8",
		"\xff\xfea":           "cut short",
	} {
		if _, err := Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}
