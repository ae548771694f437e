package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"
)

const testKey = "sk-test/0123456789abcdefghij"

// A stage is a loopback server that plays its steps in order, repeating the last.
type stage struct {
	*httptest.Server
	mu       sync.Mutex
	requests []openai.ChatCompletionRequest
	keys     []string
	paths    []string
}

func newStage(t *testing.T, steps ...http.HandlerFunc) *stage {
	s := &stage{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request openai.ChatCompletionRequest
		if body, _ := io.ReadAll(r.Body); len(body) > 0 {
			if err := json.Unmarshal(body, &request); err != nil {
				t.Error(err)
			}
		}
		s.mu.Lock()
		step := steps[min(len(s.requests), len(steps)-1)]
		s.requests = append(s.requests, request)
		s.keys = append(s.keys, r.Header.Get("Authorization"))
		s.paths = append(s.paths, r.URL.Path)
		s.mu.Unlock()
		step(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *stage) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.requests)
}

func raw(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func finishes(text, reason string) http.HandlerFunc {
	content, _ := json.Marshal(text)
	return raw(200, fmt.Sprintf(`{"choices":[{"message":{"content":%s},"finish_reason":%q}],"usage":{"prompt_tokens":10,"completion_tokens":3}}`, content, reason))
}

func says(text string) http.HandlerFunc { return finishes(text, "stop") }

func refuses(status int, message string, header ...string) http.HandlerFunc {
	return raw(status, fmt.Sprintf(`{"error":{"message":%q}}`, message), header...)
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func stalls(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, `{"choices":[`)
	w.(http.Flusher).Flush()
	hangs(w, r)
}

func hangsUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// connect returns a client that records its waits and does not sit through them.
func connect(t *testing.T, config Config) (*Client, *[]time.Duration) {
	t.Helper()
	c, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	var waits []time.Duration
	c.sleep = func(_ context.Context, d time.Duration) error {
		waits = append(waits, d)
		return nil
	}
	return c, &waits
}

func ask(t *testing.T, c *Client) (string, error) {
	return c.Ask(t.Context(), Prompt("Be exact.", "What is 6 times 7?", 0))
}

func TestMisbehavingServer(t *testing.T) {
	type steps = []http.HandlerFunc
	const half = firstBackoff
	for _, tc := range []struct {
		name     string
		steps    steps
		requests int
		waits    []time.Duration
		err      string // empty if the answer, 42, must come through
		noAnswer bool
	}{
		{name: "good", steps: steps{says("42")}, requests: 1},
		{name: "thinking", steps: steps{says("<think>41?</think>\n\n42")}, requests: 1},
		{name: "lone closing mark", steps: steps{says("```\n41\n```\nNo.</think>\n\n42")}, requests: 1},
		{name: "error with status 200", steps: steps{refuses(200, "upstream died")}, requests: 4, waits: []time.Duration{half, 2 * half, 4 * half}, err: "upstream died"},
		{name: "error as a string", steps: steps{raw(200, `{"error":"loading"}`), says("42")}, requests: 2, waits: []time.Duration{half}},
		{name: "error that is null", steps: steps{raw(200, `{"error":null,"choices":[{"error":null,"message":{"content":"42"}}]}`)}, requests: 1},
		{name: "error in a choice", steps: steps{raw(200, `{"choices":[{"message":{"content":"4"},"finish_reason":"error","error":{"code":502,"message":"no GPU"}}]}`)}, requests: 4, waits: []time.Duration{half, 2 * half, 4 * half}, err: "no GPU"},
		{name: "finish_reason error", steps: steps{finishes("4", "error"), says("42")}, requests: 2, waits: []time.Duration{half}},
		{name: "long prompt with status 200", steps: steps{refuses(200, "over the context length")}, requests: 1, err: "too long", noAnswer: true},
		{name: "no credit", steps: steps{raw(429, `{"error":{"message":"pay up","code":"insufficient_quota"}}`)}, requests: 1, err: "pay up"},
		{name: "content in parts", steps: steps{raw(200, `{"choices":[{"message":{"content":[{"type":"text","text":"42"}]}}]}`)}, requests: 1},
		{name: "rate limit", steps: steps{refuses(429, "slow down", "Retry-After", "7"), says("42")}, requests: 2, waits: []time.Duration{7 * time.Second}},
		{name: "no quota", steps: steps{refuses(429, "tomorrow", "Retry-After", "86400")}, requests: 1, err: "a wait of 24h"},
		{name: "always busy", steps: steps{raw(503, "<h1>busy</h1>")}, requests: 4, waits: []time.Duration{half, 2 * half, 4 * half}, err: "503 Service Unavailable: <h1>busy"},
		{name: "dropped connection", steps: steps{hangsUp, says("42")}, requests: 2, waits: []time.Duration{half}},
		{name: "broken JSON", steps: steps{raw(200, `{"choices":[{"mess`), raw(200, "<html>"), says("42")}, requests: 3, waits: []time.Duration{half, 2 * half}},
		{name: "cut off once", steps: steps{finishes("4", "length"), says("42")}, requests: 2},
		{name: "always cut off", steps: steps{finishes("4", "length")}, requests: 2, err: "cut off", noAnswer: true},
		{name: "cut off while thinking", steps: steps{says("<think>so")}, requests: 2, err: "cut off", noAnswer: true},
		{name: "endless", steps: steps{says(strings.Repeat("4", maxReplyBytes))}, requests: 2, err: "cut off", noAnswer: true},
		{name: "empty once", steps: steps{says(" \n"), says("42")}, requests: 2},
		{name: "no choices", steps: steps{raw(200, `{"choices":[]}`), raw(200, "")}, requests: 2, err: "empty", noAnswer: true},
		{name: "long prompt", steps: steps{refuses(400, "request exceeds the available context size")}, requests: 1, err: "too long", noAnswer: true},
		{name: "wrong key", steps: steps{refuses(401, "no")}, requests: 1, err: "check CCFG_LLM_KEY"},
		{name: "wrong model", steps: steps{refuses(404, "no model m\x1b[2J")}, requests: 1, err: "404 Not Found"},
		{name: "redirect within the server", steps: steps{raw(307, "", "Location", "/v2"), says("42")}, requests: 2},
		{name: "redirect loop", steps: steps{raw(307, "", "Location", "/v2")}, requests: 6, err: "redirects"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newStage(t, tc.steps...)
			cacheDir := t.TempDir()
			c, waits := connect(t, Config{URL: s.URL, Model: "m", CacheDir: cacheDir})
			reply, err := ask(t, c)
			if tc.err == "" && (err != nil || reply != "42") {
				t.Errorf("got %q, %v", reply, err)
			}
			if tc.err != "" {
				if err == nil || !strings.Contains(err.Error(), tc.err) || errors.Is(err, ErrNoAnswer) != tc.noAnswer {
					t.Errorf("got error %v, want %q (ErrNoAnswer: %v)", err, tc.err, tc.noAnswer)
				}
				if cached, _ := os.ReadDir(cacheDir); len(cached) > 0 {
					t.Error("a failure was cached")
				}
			}
			if s.count() != tc.requests || !slices.Equal(*waits, tc.waits) {
				t.Errorf("%d requests with waits %v, want %d with %v", s.count(), *waits, tc.requests, tc.waits)
			}
		})
	}
}

func TestAQuotaByTheMinuteIsOutlasted(t *testing.T) {
	for _, refusal := range []http.HandlerFunc{refuses(429, "slow down"), raw(200, `{"error":{"code":429,"message":"slow down"}}`)} {
		for quota, outlasted := range map[time.Duration]bool{65 * time.Second: true, time.Hour: false} {
			var clock atomic.Int64
			s := newStage(t, func(w http.ResponseWriter, r *http.Request) {
				if time.Duration(clock.Load()) < quota {
					refusal(w, r)
				} else {
					says("42")(w, r)
				}
			})
			c, _ := connect(t, Config{URL: s.URL, Model: "m"})
			c.sleep = func(_ context.Context, d time.Duration) error {
				clock.Add(int64(d))
				return nil
			}
			if _, err := ask(t, c); (err == nil) != outlasted || time.Duration(clock.Load()) > 2*time.Minute {
				t.Errorf("a quota of %v: got %v after %v", quota, err, time.Duration(clock.Load()))
			}
		}
	}
}

// The server counts and truncates as Ollama does: it drops the oldest messages but the
// system's and the last, and if that is not enough, keeps half a context of the rest.
func TestADroppedStatementIsNoticed(t *testing.T) {
	words := func(tokens int) string { return strings.Repeat("word", tokens) }
	first := Prompt(words(2300), words(1200), 0)
	second := first.FollowUp(words(500), words(200))
	requests := []Request{first, second, second.FollowUp(words(500), words(200)), Prompt("", words(5000), 0)}
	for window, want := range map[int][]bool{4096: {false, true, true, true}, 16384: {false, false, false, false}} {
		var s *stage
		s = newStage(t, func(w http.ResponseWriter, _ *http.Request) {
			messages, tokens := s.requests[s.count()-1].Messages, 0
			for _, m := range messages {
				tokens += len(m.Content) / 4
			}
			for _, m := range messages[:len(messages)-1] {
				if tokens > window && m.Role != string(System) {
					tokens -= len(m.Content) / 4
				}
			}
			if tokens > window {
				tokens = window/2 + 2
			}
			fmt.Fprintf(w, `{"choices":[{"message":{"content":"42"}}],"usage":{"prompt_tokens":%d}}`, tokens)
		})
		var logged string
		dir := t.TempDir()
		c, _ := connect(t, Config{URL: s.URL, Model: "m", CacheDir: dir, Log: func(m string) { logged = m }})
		for i, request := range requests {
			logged = ""
			before, _ := os.ReadDir(dir)
			_, err := c.Ask(t.Context(), request)
			after, _ := os.ReadDir(dir)
			if err != nil || strings.Contains(logged, "OLLAMA_CONTEXT_LENGTH") != want[i] || (len(after) == len(before)) != want[i] {
				t.Errorf("request %d in a context of %d: got %v, the message %q and %d cached", i, window, err, logged, len(after))
			}
		}
	}
}

func TestTimeout(t *testing.T) {
	c, _ := connect(t, Config{URL: newStage(t, hangs, stalls).URL, Model: "m", Timeout: 100 * time.Millisecond})
	if _, err := ask(t, c); !errors.Is(err, errTimeout) || c.Usage().Requests != 2 {
		t.Errorf("got %v after %v", err, c.Usage())
	}
}

func TestInterruptEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := newStage(t, refuses(429, "later", "Retry-After", "100"))
	c, err := New(Config{URL: s.URL, Model: "m", Log: func(string) { cancel() }})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := c.Ask(ctx, Prompt("", "?", 0)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestStoppedServerFailsAtOnce(t *testing.T) {
	s := newStage(t, says("42"))
	s.Close()
	c, waits := connect(t, Config{URL: s.URL})
	if _, err := ask(t, c); err == nil || !strings.Contains(err.Error(), "cannot be reached") || len(*waits) > 0 {
		t.Errorf("got %v after waits %v", err, *waits)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"3": 3 * time.Second, "0.25": 250 * time.Millisecond, "Fri, 02 Jan 2026 03:04:35 GMT": 30 * time.Second,
		"": 0, "soon": 0, "-1": 0, "NaN": 0, "1e30": 365 * 24 * time.Hour,
	} {
		if got := retryAfter(value, now); got != want {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
}

func TestKeyIsNeverShownOrStored(t *testing.T) {
	for name, step := range map[string]http.HandlerFunc{
		"reply":     says("your key is " + testKey),
		"401":       refuses(401, "wrong key "+testKey),
		"200":       refuses(200, "Bearer "+testKey),
		"500":       refuses(500, "Bearer "+testKey),
		"shortened": refuses(403, testKey[:20]+"..."),
		"escaped":   raw(400, strings.ReplaceAll(testKey, "/", `\/`)),
		"at a cut":  raw(400, strings.Repeat("x", maxQuoted-20)+testKey),
		"location":  raw(302, "", "Location", "/login?key="+testKey),
	} {
		t.Run(name, func(t *testing.T) {
			s, dir, shown := newStage(t, step), t.TempDir(), ""
			c, _ := connect(t, Config{URL: s.URL, Model: "m", Key: testKey + "\r\n", CacheDir: dir, Log: func(m string) { shown += m }})
			reply, err := ask(t, c)
			shown += fmt.Sprint(reply, err)
			files, _ := filepath.Glob(filepath.Join(dir, "*"))
			for _, file := range files {
				data, _ := os.ReadFile(file)
				shown += string(data)
			}
			if strings.Contains(shown, "0123456789") {
				t.Errorf("the key shows in %q", shown)
			}
			if s.keys[0] != "Bearer "+testKey {
				t.Errorf("the server got %q", s.keys[0])
			}
		})
	}
}

func TestRedirectToAnotherServerIsNotFollowed(t *testing.T) {
	other := newStage(t, says("42"))
	for _, status := range []int{301, 302, 303, 307, 308} {
		s := newStage(t, raw(status, "{}", "Location", other.URL))
		c, _ := connect(t, Config{URL: s.URL, Key: testKey})
		if _, err := ask(t, c); err == nil || !strings.Contains(err.Error(), "redirects") {
			t.Errorf("%d: got %v", status, err)
		}
	}
	if other.count() > 0 {
		t.Errorf("the other server got %d requests", other.count())
	}
}

func TestCacheAndUsage(t *testing.T) {
	s, other, dir := newStage(t, says("42")), newStage(t, says("42")), t.TempDir()
	first, cached := Usage{Requests: 1, PromptTokens: 10, ReplyTokens: 3}, Usage{Cached: 1}
	for _, want := range []Usage{first, cached} {
		for _, tc := range []struct {
			url, model string
			request    Request
		}{
			{s.URL, "m", Prompt("a", "b", 0)},
			{other.URL, "m", Prompt("a", "b", 0)},
			{s.URL, "n", Prompt("a", "b", 0)},
			{s.URL, "m", Prompt("", "ab", 0)},
			{s.URL, "m", Prompt("a", "b", 1)},
		} {
			c, _ := connect(t, Config{URL: tc.url, Model: tc.model, CacheDir: dir})
			if reply, err := c.Ask(t.Context(), tc.request); reply != "42" || err != nil || c.Usage() != want {
				t.Errorf("%v: got %q, %v and %v, want %v", tc, reply, err, c.Usage(), want)
			}
		}
	}
}

func TestUnwritableCacheLosesNoReply(t *testing.T) {
	file, logged := filepath.Join(t.TempDir(), "file"), ""
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c, _ := connect(t, Config{URL: newStage(t, says("42")).URL, Model: "m", CacheDir: file, Log: func(m string) { logged = m }})
	if reply, err := ask(t, c); reply != "42" || err != nil || !strings.Contains(logged, "not cached") {
		t.Errorf("got %q, %v and the message %q", reply, err, logged)
	}
}

func TestUnnamedModel(t *testing.T) {
	s := newStage(t, raw(200, `{"data":[{"id":"only"}]}`), says("42"))
	c, _ := connect(t, Config{URL: s.URL})
	if _, err := ask(t, c); err != nil || s.requests[1].Model != "only" || !slices.Equal(s.paths, []string{"/v1/models", "/v1/chat/completions"}) {
		t.Errorf("got %v from %v at %v", err, s.requests, s.paths)
	}
	c, _ = connect(t, Config{URL: newStage(t, raw(200, `{"data":[{"id":"a"},{"id":"b"}]}`)).URL})
	if _, err := ask(t, c); err == nil || !strings.Contains(err.Error(), "a, b") {
		t.Errorf("with two models, got %v", err)
	}
}

func TestTokenLimitUsesTheFieldThatTheServerTakes(t *testing.T) {
	s := newStage(t, refuses(400, "use 'max_completion_tokens' instead"), says("42"))
	c, _ := connect(t, Config{URL: s.URL, Model: "m", MaxTokens: 9})
	if _, err := ask(t, c); err != nil || s.requests[0].MaxTokens != 9 || s.requests[1].MaxTokens != 0 || s.requests[1].MaxCompletionTokens != 9 {
		t.Errorf("got %v from %+v", err, s.requests)
	}
}

func TestConfig(t *testing.T) {
	for address, want := range map[string]string{
		"http://h:1": "http://h:1/v1", "https://h/v1/": "https://h/v1", "http://h/api/chat/completions": "http://h/api",
	} {
		if got, err := parseBase(address); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v", address, got, err)
		}
	}
	for _, config := range []Config{
		{}, {URL: "h:8080"}, {URL: "http://h", Command: "cat"}, {URL: "http://h", MaxTokens: -1},
		{URL: "http://u:hunter2@h"}, {URL: "http://h?key=hunter2"}, {URL: "http://h", Key: "hunter2\nx"},
	} {
		if _, err := New(config); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}
