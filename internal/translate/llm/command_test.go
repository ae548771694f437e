//go:build unix

package llm

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func TestCommandSeesThePromptButNotTheKey(t *testing.T) {
	t.Setenv(KeyVariable, testKey)
	c, _ := connect(t, Config{Command: `cat; echo "$CCFG_LLM_CANDIDATE $CCFG_LLM_MODEL [$CCFG_LLM_KEY]"`, Model: "m"})
	reply, err := c.Ask(t.Context(), Prompt("Rules.", "$(echo one)?", 2).FollowUp("No.", "Why?"))
	want := "Rules.\n\n$(echo one)?\n\n# You replied\n\nNo.\n\n# The next request\n\nWhy?\n2 m []\n"
	if reply != want || err != nil {
		t.Errorf("got %q, %v", reply, err)
	}
	if u := c.Usage(); !u.Estimated || u.PromptTokens == 0 || u.ReplyTokens == 0 {
		t.Errorf("usage: %v", u)
	}
}

func TestCommandNeedNotReadThePrompt(t *testing.T) {
	c, _ := connect(t, Config{Command: "echo 42"})
	if reply, err := c.Ask(t.Context(), Prompt("", strings.Repeat("x", 1<<20), 0)); reply != "42\n" || err != nil {
		t.Errorf("got %q, %v", reply, err)
	}
}

func TestMisbehavingCommand(t *testing.T) {
	for line, want := range map[string]string{
		"true":                     "empty",
		"yes":                      "cut off",
		"echo no GPU >&2; exit 7":  "exit status 7: no GPU",
		"no-such-program-anywhere": "not found",
	} {
		c, _ := connect(t, Config{Command: line})
		if _, err := ask(t, c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestTimeoutEndsTheCommandsChildren(t *testing.T) {
	t.Chdir(t.TempDir())
	c, _ := connect(t, Config{Command: "(until [ -e go ]; do sleep 0.05; done; touch alive) & wait", Timeout: 100 * time.Millisecond})
	if _, err := ask(t, c); !errors.Is(err, errTimeout) {
		t.Errorf("got %v", err)
	}
	if err := os.WriteFile("go", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	time.Sleep(300 * time.Millisecond)
	if _, err := os.Stat("alive"); err == nil {
		t.Error("a child outlived the time-out")
	}
}

func TestEditingAScriptDropsItsCachedReplies(t *testing.T) {
	t.Chdir(t.TempDir())
	c, _ := connect(t, Config{Command: "sh model.sh", CacheDir: t.TempDir()})
	for _, want := range []string{"1\n", "22\n"} {
		if err := os.WriteFile("model.sh", []byte("echo "+want), 0o600); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if reply, err := ask(t, c); reply != want || err != nil {
				t.Errorf("got %q, %v, want %q", reply, err, want)
			}
		}
	}
	if u := c.Usage(); u.Requests != 2 || u.Cached != 2 {
		t.Errorf("usage: %v", u)
	}
}
