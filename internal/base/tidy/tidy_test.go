package tidy

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestExitWaitsForHoldsAndThenCleansUp(t *testing.T) {
	const variable = "TIDY_TEST_FOLDER"
	if parent := os.Getenv(variable); parent != "" {
		if _, _, err := TempDir(parent, ""); err != nil {
			t.Fatal(err)
		}
		Defer(func() { fmt.Print("early ") })()
		Defer(func() { fmt.Print("first") })
		Defer(func() { fmt.Print("last ") })
		release := Hold()
		time.AfterFunc(50*time.Millisecond, func() {
			Hold()() // one hold may begin inside another
			fmt.Print("held ")
			release()
		})
		Exit(7)
	}
	parent := t.TempDir()
	cmd := exec.Command(os.Args[0], "-test.run", t.Name())
	cmd.Env = append(os.Environ(), variable+"="+parent)
	output, err := cmd.Output()
	if string(output) != "early held last first" || cmd.ProcessState.ExitCode() != 7 {
		t.Errorf("got %q, %v", output, err)
	}
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("%v was left", left)
	}
}
