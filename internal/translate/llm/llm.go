// Package llm asks a language model, through an OpenAI-compatible server or a
// command. It hides the retries, the cache and the key from its callers.
package llm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
)

// A Model answers requests, from several goroutines at once. An error that
// matches ErrNoAnswer spoils one request; after any other, stop asking.
type Model interface {
	Ask(ctx context.Context, r Request) (string, error)
}

// ErrNoAnswer is matched by the failures that another request may not share.
var ErrNoAnswer = errors.New("the model gave no usable answer")

// The ways to get no answer. Each matches ErrNoAnswer.
var (
	ErrEmpty   error = noAnswer("the model's reply was empty")
	ErrCutOff  error = noAnswer("the model's reply was cut off")
	ErrTooLong error = noAnswer("the prompt is too long for the model")
)

type noAnswer string

func (e noAnswer) Error() string      { return string(e) }
func (noAnswer) Is(target error) bool { return target == ErrNoAnswer }

// A Role says who wrote a message.
type Role string

// The roles of the chat protocol.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
)

// A Message is one turn of a conversation.
type Message struct {
	Role Role
	Text string
}

// A Request is a conversation that ends with the user's turn.
type Request struct {
	Messages []Message
	// Candidate tells apart requests for several answers to one prompt, from 0.
	Candidate int
}

// Prompt returns a request of one question, under instructions if there are any.
func Prompt(instructions, question string, candidate int) Request {
	r := Request{Candidate: candidate}
	if instructions != "" {
		r.Messages = append(r.Messages, Message{System, instructions})
	}
	r.Messages = append(r.Messages, Message{User, question})
	return r
}

// FollowUp returns the conversation continued by a reply and the next question.
func (r Request) FollowUp(reply, question string) Request {
	r.Messages = slices.Concat(r.Messages, []Message{{Assistant, reply}, {User, question}})
	return r
}

// String returns the conversation as the one text that a command reads.
func (r Request) String() string {
	var b strings.Builder
	for i, m := range r.Messages {
		if i > 0 {
			b.WriteByte('\n')
		}
		switch {
		case m.Role == Assistant:
			b.WriteString("# You replied\n\n")
		case i > 0 && r.Messages[i-1].Role == Assistant:
			b.WriteString("# The next request\n\n")
		}
		b.WriteString(strings.TrimRight(m.Text, "\n") + "\n")
	}
	return b.String()
}

// withNote returns the request with a paragraph added to its last message.
func (r Request) withNote(note string) Request {
	r.Messages = slices.Clone(r.Messages)
	r.Messages[len(r.Messages)-1].Text += "\n\n" + note
	return r
}

// Usage counts what a Client has spent.
type Usage struct {
	// Requests counts the attempts, and Cached the answers that needed none.
	Requests     int `json:"requests"`
	Cached       int `json:"cached"`
	PromptTokens int `json:"prompt_tokens"`
	ReplyTokens  int `json:"reply_tokens"`
	// Estimated is set if the model did not count some of the tokens itself.
	Estimated bool `json:"estimated"`
}

func (u Usage) String() string {
	about := ""
	if u.Estimated {
		about = "about "
	}
	return fmt.Sprintf("%s, %d from the cache; %s%d prompt and %d reply tokens",
		plural.Of(u.Requests, "request"), u.Cached, about, u.PromptTokens, u.ReplyTokens)
}
