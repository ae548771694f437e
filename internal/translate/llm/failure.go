package llm

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"
)

// A complaint is an error in a reply's body: an object, or only a message.
type complaint struct {
	Message string
	Code    json.RawMessage // a status, or a word
}

func (c *complaint) UnmarshalJSON(data []byte) error {
	type fields complaint
	if json.Unmarshal(data, &c.Message) != nil {
		_ = json.Unmarshal(data, (*fields)(c)) // anything else, such as false, says nothing
	}
	return nil
}

// lateError finds an error that arose after the status 200 had been sent.
func lateError(body []byte) *complaint {
	var reply struct {
		Error   complaint
		Choices []struct{ Error complaint }
	}
	_ = json.Unmarshal(body, &reply) // go-openai reports what is not JSON
	found := reply.Error
	if len(reply.Choices) > 0 && found.Message == "" && found.Code == nil {
		found = reply.Choices[0].Error
	}
	if found.Message == "" {
		found.Message = strings.TrimPrefix(string(found.Code), "null")
	}
	if found.Message == "" {
		return nil
	}
	return &found
}

func (s *server) explainLate(c *complaint, e *exchange) error {
	failure := s.failure("reported an error", c.Message)
	if mentionsContext(c.Message) {
		return fmt.Errorf("%w: %w", ErrTooLong, failure)
	}
	overQuota := strings.Trim(string(c.Code), `"`) == strconv.Itoa(http.StatusTooManyRequests)
	return &transientError{failure, retryAfter(e.header.Get("Retry-After"), time.Now()), overQuota}
}

// failure never wraps an error, whose text the server chose and may hold the key.
func (s *server) failure(what, detail string) error {
	if detail = s.key.quote(detail); detail != "" {
		what += ": " + detail
	}
	return fmt.Errorf("%s %s", s.key.hide(s.base.String()), what)
}

// explain sorts a failure by what may help.
func (s *server) explain(err error, e *exchange) error {
	answered := strings.TrimSpace(fmt.Sprintf("answered %d %s", e.status, http.StatusText(e.status)))
	switch {
	case e.status == 0:
		if u, ok := errors.AsType[*url.Error](err); ok {
			err = u.Err
		}
		if isUnreachable(err) {
			return s.failure("cannot be reached", err.Error())
		}
		return &transientError{error: s.failure("did not answer", err.Error())}
	case e.status < http.StatusMultipleChoices:
		if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return ErrCutOff
		}
		if errors.Is(err, io.EOF) {
			return ErrEmpty
		}
		return &transientError{error: s.failure("sent something other than a chat completion", err.Error())}
	case e.status < http.StatusBadRequest:
		return s.failure("redirects to an address that was not configured", e.header.Get("Location"))
	case e.status == http.StatusUnauthorized:
		// Servers quote parts of a wrong key here.
		return s.failure(answered, "check "+KeyVariable)
	case bytes.Contains(e.body.Bytes(), []byte(`"insufficient_quota"`)): // no wait brings credit back
	case e.status == http.StatusRequestTimeout, e.status == http.StatusTooManyRequests,
		e.status >= http.StatusInternalServerError:
		wait := retryAfter(e.header.Get("Retry-After"), time.Now())
		return &transientError{s.failure(answered, serverMessage(err)), wait, e.status == http.StatusTooManyRequests}
	case e.status == http.StatusRequestEntityTooLarge, mentionsContext(serverMessage(err)):
		return fmt.Errorf("%w: %w", ErrTooLong, s.failure(answered, serverMessage(err)))
	}
	return s.failure(answered, serverMessage(err))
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
