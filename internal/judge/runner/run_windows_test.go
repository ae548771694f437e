package runner

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

// The test binary is its own solution, since there may be no compiler.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "act" {
		os.Exit(m.Run())
	}
	switch args := os.Args[3:]; os.Args[2] {
	case "echo":
		input, _ := io.ReadAll(os.Stdin)
		fmt.Printf("%s %q", input, args)
	case "copy":
		input, _ := os.ReadFile("in.txt")
		_ = os.WriteFile("out.txt", input, 0o666)
	case "spin":
		for started := time.Now(); time.Since(started) < time.Minute; {
		}
	case "sleep":
		time.Sleep(time.Minute)
	case "hog":
		memory := make([]byte, 400<<20)
		for i := range memory {
			memory[i] = 1
		}
		time.Sleep(time.Minute)
	case "leave":
		child := exec.Command(os.Args[0], "act", "sleep")
		if child.Start() == nil {
			fmt.Print(child.Process.Pid)
		}
	}
}

// actor returns a quoted path with a space in it, and the argument that makes it a solution.
func actor(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my solution.exe")
	data, err := os.ReadFile(os.Args[0])
	if err == nil {
		err = os.WriteFile(path, data, 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	return `"` + path + `" act `
}

func runCommand(t *testing.T, b *Builder, command string, limits Limits, args ...string) Result {
	t.Helper()
	p, err := b.Open(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	result, err := p.Run(t.Context(), []byte("input"), limits, args...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var patient = Limits{Time: 15 * time.Second}

func TestQuotedPathsPassThroughCmd(t *testing.T) {
	got := runCommand(t, new(Builder), actor(t)+`echo "a b"`, patient, `C:\x & y\`, "z")
	if want := `input ["a b" "C:\\x & y\\" "z"]`; string(got.Output) != want {
		t.Errorf("got %s, %s; want %s", got.Output, got.Report(), want)
	}
	if got := runCommand(t, new(Builder), "echo 7", patient); strings.TrimSpace(string(got.Output)) != "7" {
		t.Errorf("echo printed %q", got.Output)
	}
}

// cmd.exe stands between, so each of these is about a child of the process that was started.
func TestLimitsReachChildren(t *testing.T) {
	command := actor(t)
	for act, c := range map[string]struct {
		limits  Limits
		verdict Verdict
	}{
		"spin":  {Limits{Time: 200 * time.Millisecond}, TimeLimit},
		"sleep": {Limits{Time: 200 * time.Millisecond}, TimeLimit},
		"hog":   {Limits{Time: patient.Time, Memory: 100 << 20}, MemoryLimit},
	} {
		if got := runCommand(t, new(Builder), command+act, c.limits); got.Verdict != c.verdict {
			t.Errorf("%s: got %s", act, got.Report())
		}
	}
}

func TestChildrenAreKilled(t *testing.T) {
	got := runCommand(t, new(Builder), actor(t)+"leave", patient)
	pid, err := strconv.Atoi(string(got.Output))
	if err != nil {
		t.Fatal(got.Report())
	}
	child, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return // it has gone
	}
	defer windows.CloseHandle(child) //nolint:errcheck // nothing was written
	if event, _ := windows.WaitForSingleObject(child, 20_000); event != windows.WAIT_OBJECT_0 {
		t.Errorf("process %d is still running", pid)
	}
}

func TestNamedFilesOnWindows(t *testing.T) {
	command := actor(t) + "copy"
	t.Chdir(t.TempDir())
	got := runCommand(t, &Builder{IO: &IO{InputFile: "in.txt", OutputFile: "out.txt"}}, command, patient)
	if string(got.Output) != "input" {
		t.Errorf("got %q, %s", got.Output, got.Report())
	}
}
