package llm

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sashabaranov/go-openai"
)

// server is a model behind the chat completions protocol. It sends only the
// fields that every such server accepts: no n, seed or temperature.
type server struct {
	base      *url.URL
	key       secret
	maxTokens int
	http      *http.Client
	// newLimitField is set once the model is known to refuse max_tokens.
	newLimitField atomic.Bool

	mu       sync.Mutex
	model    string
	resolved bool
}

func newServer(config Config) (*server, error) {
	base, err := parseBase(config.URL)
	if err != nil {
		return nil, err
	}
	key, err := newSecret(config.Key)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute}
	if key != "" && base.Scheme == "http" {
		transport.Proxy = nil // without TLS a proxy would read the key
	}
	return &server{
		base:      base,
		key:       key,
		maxTokens: config.MaxTokens,
		http:      &http.Client{Transport: transport, CheckRedirect: stayOnServer},
		model:     config.Model,
		resolved:  config.Model != "",
	}, nil
}

// parseBase accepts a server's address, its API root, or the endpoint itself.
// Its errors never quote the URL, which may hold a key.
func parseBase(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https"):
		return nil, errors.New("the model's URL must look like http://localhost:8080/v1")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("the model's URL cannot hold a password or a query; put a key in " + KeyVariable)
	}
	u.Path = strings.TrimRight(u.Path, "/")
	if u.Path == "" {
		u.Path = "/v1"
	}
	u.Path = strings.TrimSuffix(u.Path, "/chat/completions")
	return u, nil
}

// SameServer reports whether two URLs have one scheme, host and port.
func SameServer(a, b string) bool {
	u, errU := url.Parse(strings.TrimSpace(a))
	v, errV := url.Parse(strings.TrimSpace(b))
	return errU == nil && errV == nil && u.Scheme == v.Scheme && strings.EqualFold(u.Host, v.Host)
}

// stayOnServer is stricter than net/http, which sends the key on to other ports
// and to subdomains, and the prompt anywhere.
func stayOnServer(next *http.Request, via []*http.Request) error {
	const maxRedirects = 5
	if len(via) > maxRedirects || next.Method != via[0].Method || !SameServer(next.URL.String(), via[0].URL.String()) {
		return http.ErrUseLastResponse
	}
	return nil
}

// An exchange carries one request, and keeps the status and headers, which
// go-openai leaves out of its errors.
type exchange struct {
	client *http.Client
	status int
	header http.Header
}

func (e *exchange) Do(request *http.Request) (*http.Response, error) {
	response, err := e.client.Do(request)
	if err != nil {
		return nil, err
	}
	e.status, e.header = response.StatusCode, response.Header
	response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	return response, nil
}

func (s *server) open() (*openai.Client, *exchange) {
	e := &exchange{client: s.http}
	config := openai.DefaultConfig(string(s.key))
	config.BaseURL, config.HTTPClient = s.base.String(), e
	return openai.NewClientWithConfig(config), e
}

// identity asks the server for the model's name if the user gave none, so that
// the cache does not answer for a model that has since been swapped.
func (s *server) identity(ctx context.Context) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.resolved {
		client, _ := s.open()
		// A server that lists nothing may still answer, or will say what is wrong.
		list, _ := client.ListModels(ctx)
		var names []string
		for _, m := range list.Models {
			names = append(names, m.ID)
		}
		if len(names) > 1 {
			return "", fmt.Errorf("the server has %d models; name one of: %s", len(names), s.key.quote(strings.Join(names, ", ")))
		}
		s.model, s.resolved = strings.Join(names, ""), true
	}
	return fmt.Sprintf("server %q %q", s.base, s.model), nil
}

func (s *server) complete(ctx context.Context, r Request) (completion, error) {
	request := openai.ChatCompletionRequest{Model: s.model, MaxTokens: s.maxTokens}
	for _, m := range r.Messages {
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: string(m.Role), Content: m.Text})
	}
	if s.newLimitField.Load() {
		request.MaxTokens, request.MaxCompletionTokens = 0, s.maxTokens
	}
	client, exchange := s.open()
	response, err := client.CreateChatCompletion(ctx, request)
	if err != nil && request.MaxTokens > 0 &&
		(errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated) || strings.Contains(err.Error(), "max_completion_tokens")) {
		s.newLimitField.Store(true)
		return s.complete(ctx, r)
	}
	if err != nil || exchange.status >= http.StatusMultipleChoices {
		return completion{}, s.explain(err, exchange)
	}
	got := completion{promptTokens: response.Usage.PromptTokens, replyTokens: response.Usage.CompletionTokens}
	if len(response.Choices) > 0 {
		choice := response.Choices[0]
		got.text = choice.Message.Content
		for _, part := range choice.Message.MultiContent {
			got.text += part.Text
		}
		got.text = s.key.hide(got.text)
		got.cutOff = choice.FinishReason == openai.FinishReasonLength || choice.FinishReason == openai.FinishReasonContentFilter
	}
	return got, nil
}

// explain sorts a failure by what may help. It never wraps err, whose text the
// server chose and may hold the key.
func (s *server) explain(err error, e *exchange) error {
	failure := func(what, detail string) error {
		if detail = s.key.quote(detail); detail != "" {
			what += ": " + detail
		}
		return fmt.Errorf("%s %s", s.key.hide(s.base.String()), what)
	}
	answered := strings.TrimSpace(fmt.Sprintf("answered %d %s", e.status, http.StatusText(e.status)))
	switch {
	case e.status == 0:
		if u, ok := errors.AsType[*url.Error](err); ok {
			err = u.Err
		}
		if isUnreachable(err) {
			return failure("cannot be reached", err.Error())
		}
		return &transientError{error: failure("did not answer", err.Error())}
	case e.status < http.StatusMultipleChoices:
		if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return ErrCutOff
		}
		if errors.Is(err, io.EOF) {
			return ErrEmpty
		}
		return &transientError{error: failure("sent something other than a chat completion", err.Error())}
	case e.status < http.StatusBadRequest:
		return failure("redirects to an address that was not configured", e.header.Get("Location"))
	case e.status == http.StatusUnauthorized:
		// Servers quote parts of a wrong key here.
		return failure(answered, "check "+KeyVariable)
	case e.status == http.StatusRequestTimeout, e.status == http.StatusTooManyRequests, e.status >= http.StatusInternalServerError:
		return &transientError{failure(answered, serverMessage(err)), retryAfter(e.header.Get("Retry-After"), time.Now())}
	case e.status == http.StatusRequestEntityTooLarge, mentionsContext(serverMessage(err)):
		return fmt.Errorf("%w: %w", ErrTooLong, failure(answered, serverMessage(err)))
	}
	return failure(answered, serverMessage(err))
}

func isUnreachable(err error) bool {
	op, isOp := errors.AsType[*net.OpError](err)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	return isOp && op.Op == "dial" || isCertificate || errors.Is(err, http.ErrSchemeMismatch)
}

func serverMessage(err error) string {
	if request, ok := errors.AsType[*openai.RequestError](err); ok {
		return string(request.Body)
	}
	if api, ok := errors.AsType[*openai.APIError](err); ok {
		return api.Message
	}
	return err.Error()
}

// mentionsContext recognises an oversized prompt, for which servers share no code.
func mentionsContext(message string) bool {
	return slices.ContainsFunc([]string{"context size", "context length", "context window", "prompt is too long"},
		func(phrase string) bool { return strings.Contains(strings.ToLower(message), phrase) })
}

// retryAfter reads either form of the header: seconds, or a date.
func retryAfter(value string, now time.Time) time.Duration {
	const year = 365 * 24 * 60 * 60 // keeps the conversion from overflowing
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, year) * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil {
		return at.Sub(now)
	}
	return 0
}
