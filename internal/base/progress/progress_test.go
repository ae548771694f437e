package progress

import (
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlySlowWorkIsShown(t *testing.T) {
	for _, c := range []struct {
		total int
		takes time.Duration
		want  string
	}{
		{10, patience / 2, ""},
		{10, time.Second, "mutants 3/10 ["},
		{0, time.Second, "mutants 3"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			bar := start(&out, "mutants", c.total)
			bar.Add(3)
			bar.Status("2 killed")
			time.Sleep(c.takes)
			bar.Done()
			bar.Done()
			got := out.String()
			if !strings.Contains(got, c.want) || strings.Contains(got, "2 killed") != (c.want != "") {
				t.Errorf("after %v: got %q, want %q", c.takes, got, c.want)
			}
		})
	}
}

func TestAFileIsNotStyled(t *testing.T) {
	f, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	if Styled(f) {
		t.Error("the null device counts as a terminal")
	}
}

func TestALogGetsALineNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		bar := startLogged(&out, "planning")
		for _, status := range []string{"min", "max", "large tests", "small tests"} {
			bar.Status(status)
			time.Sleep(7 * time.Second)
		}
		bar.Done()
		if got, want := out.String(), "planning, 10s: max\nplanning, 20s: large tests\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
