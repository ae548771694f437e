package llm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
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

// An exchange carries one request, and keeps the status, the headers and the body,
// of which go-openai leaves out whatever it does not expect.
type exchange struct {
	client *http.Client
	status int
	header http.Header
	body   bytes.Buffer
}

func (e *exchange) Do(request *http.Request) (*http.Response, error) {
	response, err := e.client.Do(request)
	if err != nil {
		return nil, err
	}
	e.status, e.header = response.StatusCode, response.Header
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(http.MaxBytesReader(nil, response.Body, maxReplyBytes), &e.body), response.Body}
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
	if late := lateError(exchange.body.Bytes()); late != nil && exchange.status < http.StatusMultipleChoices {
		return completion{}, s.explainLate(late, exchange)
	}
	if err != nil || exchange.status >= http.StatusMultipleChoices {
		return completion{}, s.explain(err, exchange)
	}
	got := completion{promptTokens: response.Usage.PromptTokens, replyTokens: response.Usage.CompletionTokens}
	if len(response.Choices) > 0 {
		choice := response.Choices[0]
		got.text = choice.Message.Content
		for _, part := range choice.Message.MultiContent {
			if part.Type != "thinking" && part.Type != "reasoning" {
				got.text += part.Text
			}
		}
		got.text = s.key.hide(got.text)
		switch choice.FinishReason {
		case openai.FinishReasonLength, openai.FinishReasonContentFilter, "max_tokens", "model_length":
			got.cutOff = true
		case "error", "abort", "insufficient_system_resource":
			reason := "finish_reason " + string(choice.FinishReason)
			return completion{}, &transientError{error: s.failure("broke off its reply", reason)}
		}
	}
	return got, nil
}
