// Package llmtest provides models for tests: scripted ones, and the real one that
// a developer may opt in to.
package llmtest

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

// Model is a scripted llm.Model that records what it is asked.
type Model struct {
	answer func(n int, r llm.Request) (string, error)

	mu       sync.Mutex
	requests []llm.Request
}

// Func returns a model that answers with f.
func Func(f func(llm.Request) (string, error)) *Model {
	return &Model{answer: func(_ int, r llm.Request) (string, error) { return f(r) }}
}

// Replies returns a model that gives the replies in order. An empty one, and every
// request after the last, fails with llm.ErrEmpty.
func Replies(replies ...string) *Model {
	return &Model{answer: func(n int, _ llm.Request) (string, error) {
		if n >= len(replies) || replies[n] == "" {
			return "", llm.ErrEmpty
		}
		return replies[n], nil
	}}
}

// Failing returns a model that fails every request with err.
func Failing(err error) *Model {
	return Func(func(llm.Request) (string, error) { return "", err })
}

// Ask implements llm.Model. It makes one call to the script at a time.
func (m *Model) Ask(ctx context.Context, r llm.Request) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, r)
	return m.answer(len(m.requests)-1, r)
}

// Requests returns what the model has been asked, in order.
func (m *Model) Requests() []llm.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// RealURL returns the server named by CCFG_TEST_LLM_URL, and skips the test if
// there is none, in CI too.
func RealURL(t testing.TB) string {
	t.Helper()
	url := os.Getenv("CCFG_TEST_LLM_URL")
	if url == "" {
		t.Skip("needs a real model at CCFG_TEST_LLM_URL; see docs/llm.md")
	}
	return url
}
