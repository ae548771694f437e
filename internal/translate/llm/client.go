package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// KeyVariable names the environment variable that holds the server's key.
const KeyVariable = "CCFG_LLM_KEY"

const (
	defaultTimeout = 5 * time.Minute
	maxAttempts    = 4
	firstBackoff   = 500 * time.Millisecond
	// A quota by the minute that names no wait is outlasted, in steps of up to longestBackoff.
	quotaPatience  = 90 * time.Second
	longestBackoff = 32 * time.Second
	// maxRetryAfter is the longest wait worth sitting through. A server that asks
	// for more has run out of quota, and the user should hear so.
	maxRetryAfter = 2 * time.Minute
	// maxReplyBytes is far above any model's output limit.
	maxReplyBytes = 4 << 20
	bytesPerToken = 4
)

// Config names a model: by URL or by Command, not both.
type Config struct {
	URL string
	// Model may be empty if the server has only one.
	Model string
	Key   string
	// Command is a shell command that reads a prompt and prints a reply.
	Command string
	// Timeout bounds one attempt. Zero means five minutes.
	Timeout time.Duration
	// MaxTokens bounds a reply. Zero leaves that to the server.
	MaxTokens int
	// CacheDir keeps replies between runs. Empty means no cache.
	CacheDir string
	// Log, if set, is told of each wait and of a cache that cannot be written.
	Log func(message string)
}

// A backend makes single attempts.
type backend interface {
	// identity returns what tells this model from others in the cache.
	identity(ctx context.Context) (string, error)
	complete(ctx context.Context, r Request) (completion, error)
}

type completion struct {
	text                      string
	cutOff                    bool
	promptTokens, replyTokens int
}

// transientError is a failure that the same request may get past later.
type transientError struct {
	error
	retryAfter time.Duration
	overQuota  bool
}

func (e *transientError) Unwrap() error { return e.error }

var errTimeout = errors.New("the model did not answer")

// Client is the Model that a Config names.
type Client struct {
	backend backend
	cache   cache
	timeout time.Duration
	log     func(string)
	sleep   func(context.Context, time.Duration) error

	mu    sync.Mutex
	usage Usage

	counts promptCounts
}

// New checks the configuration. It does not contact the model.
func New(config Config) (*Client, error) {
	c := &Client{
		cache:   cache(config.CacheDir),
		timeout: cmp.Or(config.Timeout, defaultTimeout),
		log:     config.Log,
		sleep:   sleep,
	}
	if c.log == nil {
		c.log = func(string) {}
	}
	var err error
	switch {
	case config.Timeout < 0 || config.MaxTokens < 0:
		err = errors.New("a model's time and token limits cannot be negative")
	case config.URL != "" && config.Command != "":
		err = errors.New("give a model's server or its command, not both")
	case config.URL != "":
		c.backend, err = newServer(config)
	case config.Command != "":
		c.backend = command{line: config.Command, model: config.Model}
	default:
		err = errors.New("no model is configured")
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Usage returns what the requests so far have cost.
func (c *Client) Usage() Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usage
}

// Ask returns a whole, non-empty reply, without the model's reasoning.
func (c *Client) Ask(ctx context.Context, r Request) (string, error) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	identity, err := c.backend.identity(limited)
	cancel()
	if err != nil {
		return "", err
	}
	key := cacheKey(identity, r)
	if reply, ok := c.cache.get(key); ok {
		reply, _ = withoutThinking(reply) // an earlier release knew fewer marks
		c.count(Usage{Cached: 1})
		return reply, nil
	}
	got, err := c.persist(ctx, r)
	if err != nil {
		return "", err
	}
	if c.counts.truncated(r, got.promptTokens) {
		// Not cached, so that the remedy takes effect.
		c.log(truncationWarning(r, got.promptTokens))
	} else if err := c.cache.put(key, got.text); err != nil {
		c.log(fmt.Sprintf("the reply was not cached: %v", err))
	}
	return got.text, nil
}

// persist retries a busy server with growing waits. A model that was slow, silent
// or long-winded gets one more chance only, since each costs a whole reply.
func (c *Client) persist(ctx context.Context, r Request) (completion, error) {
	secondChance := true
	var waited time.Duration
	for failures, backoff := 0, firstBackoff; ; {
		got, err := c.attempt(ctx, r)
		transient, isTransient := errors.AsType[*transientError](err)
		if !isTransient || !transient.overQuota || transient.retryAfter > 0 {
			failures++
		} else if waited >= quotaPatience {
			failures = maxAttempts
		}
		if err == nil || failures == maxAttempts || ctx.Err() != nil {
			return got, err
		}
		switch {
		case isTransient && transient.retryAfter > maxRetryAfter:
			asked := transient.retryAfter.Round(time.Second)
			return completion{}, fmt.Errorf("%w; it asks for a wait of %v", err, asked)
		case isTransient:
			wait := max(transient.retryAfter, backoff)
			waited, backoff = waited+wait, min(2*backoff, longestBackoff)
			c.log(fmt.Sprintf("%v; trying again in %v", err, wait.Round(100*time.Millisecond)))
			if err := c.sleep(ctx, wait); err != nil {
				return completion{}, err
			}
		case secondChance && (errors.Is(err, ErrCutOff) || errors.Is(err, ErrEmpty) || errors.Is(err, errTimeout)):
			secondChance = false
			c.log(fmt.Sprintf("%v; trying again", err))
			if errors.Is(err, ErrCutOff) {
				r = r.withNote("Keep the reply short: give the final answer only.")
			}
		default:
			return completion{}, err
		}
	}
}

func (c *Client) attempt(ctx context.Context, r Request) (completion, error) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	c.count(Usage{Requests: 1})
	got, err := c.backend.complete(limited, r)
	switch {
	case err != nil && ctx.Err() != nil:
		return completion{}, ctx.Err()
	case err != nil && limited.Err() != nil:
		return completion{}, fmt.Errorf("%w within %v", errTimeout, c.timeout)
	case err != nil:
		return completion{}, err
	}
	spent := Usage{PromptTokens: got.promptTokens, ReplyTokens: got.replyTokens}
	if spent == (Usage{}) {
		spent = Usage{PromptTokens: len(r.String()) / bytesPerToken, ReplyTokens: len(got.text) / bytesPerToken, Estimated: true}
	}
	c.count(spent)

	reply, finished := withoutThinking(normalize(got.text))
	switch {
	case got.cutOff || !finished:
		return completion{}, ErrCutOff
	case strings.TrimSpace(reply) == "":
		return completion{}, ErrEmpty
	}
	got.text = reply
	return got, nil
}

func (c *Client) count(u Usage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usage.Requests += u.Requests
	c.usage.Cached += u.Cached
	c.usage.PromptTokens += u.PromptTokens
	c.usage.ReplyTokens += u.ReplyTokens
	c.usage.Estimated = c.usage.Estimated || u.Estimated
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
