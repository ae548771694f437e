package classes

import "testing"

func TestClasses(t *testing.T) {
	source := New([]byte(`puts("No valid word"); printf("Case #%d: %lld\n", k, x); putchar('Y'); // or else`))
	binary := New([]byte("\x00ab\x00Takahashi\n\x00"))
	for _, c := range []struct {
		Classifier
		answer string
		want   Class
	}{
		{Classifier{}, "", "empty"},
		{Classifier{}, " \n\n", "empty"},
		{Classifier{}, "YES\r\n", "YES"},
		{Classifier{}, "Yes\n3 1 2\n", "Yes + numbers"},
		{Classifier{}, "NO\nYES\nNO\n", "NO + YES"},
		{Classifier{}, "-1\n", "-1"},
		{Classifier{}, "-1.000\n-10\n", "-1 + negative"},
		{Classifier{}, "0.000\n0\n", "0"},
		{Classifier{}, "9.5e-07\n-1E+09\n1e5\n", "negative + positive + text"},
		{Classifier{}, "0 0 0\n", "0"},
		{Classifier{}, "0 0 1\n", "numbers"},
		{Classifier{}, "0.5\n12\n", "positive"},
		{Classifier{}, "0110\nabc\n#.#\n", "text"},
		{source, "No valid word\nbanana\nelse\n", "No valid word + text"},
		{source, "Case #1: 7\nCase #2: 0\nCase #3: 9\n", "Case 0 + Case positive"},
		{source, "Y 0\nY 7\nY 1 2\n", "Y numbers"},
		{source, "valid word\n", "text"},
		{source, "Y\nd\n", "Y + text"},
		{binary, "Takahashi\nab\n", "Takahashi + text"},
	} {
		if got := c.Of([]byte("3\nvalid Yak\n"), []byte(c.answer)); got != c.want {
			t.Errorf("%q is %q, want %q", c.answer, got, c.want)
		}
	}
}
