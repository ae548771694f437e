package lexer

import (
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	tests := []struct {
		language   Language
		text, want string // tokens are joined by ·
	}{
		{CPP, "#include <bits/stdc++.h>\na<=b", "#include <bits/stdc++.h>·\n·a·<=·b"},
		{CPP, "a/*<*/+b // c \\\n d\ne", "a·+·b·\n·e"},
		{CPP, `R"x(a)" + )x"+u8"\"<"+'"'`, `R"x(a)" + )x"·+·u8"\"<"·+·'"'`},
		{CPP, "1'000'000+1e-9-.5f", "1'000'000·+·1e-9·-·.5f"},
		{CPP, `/* é😀 */ "π"<ü R"(é)"1`, `"π"·<·ü·R"(é)"·1`},
		{C, "/* caf\xe9 */ a-->b /* open", "a·--·>·b"},
		{C, "#error don't + 1\nx", "#error·don·'t + 1·\n·x"},
		{Java, "\"\"\"\n a \" + \\\"\"\" \"\"\" >>>= 0xE+1_0L", "\"\"\"\n a \" + \\\"\"\" \"\"\"·>>>=·0xE·+·1_0L"},
		{Go, "x := `a\n+` &^ '\\'' // b\n<-c", "x·:=·`a\n+`·&^·'\\''·\n·<-·c"},
		{Python, "a//=2**3 # b\n'''c\n'+''' \\\n+1if x", "a·//=·2·**·3·\n·'''c\n'+'''·+·1·if·x"},
		{Python, `f"{"+".join(a)}"+f"{{"+"}"+rb'\''`, `f"{"+".join(a)}"·+·f"{{"·+·"}"·+·rb'\''`},
		{Python, `""+""""""+''`, `""·+·""""""·+·''`},
	}
	for _, test := range tests {
		var got []string
		for _, token := range Scan(test.language, test.text) {
			if test.text[token.Start:token.End()] != token.Text {
				t.Errorf("%q: token %q is not at offset %d", test.text, token.Text, token.Start)
			}
			got = append(got, token.Text)
		}
		if got := strings.Join(got, "·"); got != test.want {
			t.Errorf("Scan(%q) = %q, want %q", test.text, got, test.want)
		}
	}
}
