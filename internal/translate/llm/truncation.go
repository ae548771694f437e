package llm

import (
	"fmt"
	"sync"
)

// Ollama drops the oldest messages of a conversation that outgrows its context, or the
// start of a prompt that does, and answers as if nothing had happened. Only its count
// of the prompt's tokens tells: it is too low for the bytes that were sent.
const (
	// leastContext keeps a server that counts loosely, or not at all, from raising the alarm.
	leastContext = 2000
	// mostBytesPerToken is well above what prose or code reaches.
	mostBytesPerToken = 6
	// leastGrowth is the share of its expected tokens that a new turn must add.
	leastGrowth = 0.7
)

// promptCounts remembers the tokens of the prompts that arrived whole.
type promptCounts struct {
	mu     sync.Mutex
	tokens map[string]int
}

// truncated notes a server's count for a request, and reports whether it is too low.
func (p *promptCounts) truncated(r Request, tokens int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	size := len(r.String())
	atLimit := (tokens&(tokens-1) == 0 || tokens&(tokens+1) == 0) && size > bytesPerToken*tokens
	if tokens >= leastContext && (atLimit || size > mostBytesPerToken*tokens) {
		return true
	}
	for turns := range len(r.Messages) {
		start := Request{Messages: r.Messages[:turns]}
		if before := p.tokens[cacheKey("", start)]; before >= leastContext && tokens > 0 {
			expected := float64(before) * (float64(size)/float64(len(start.String())) - 1)
			if float64(tokens-before) < leastGrowth*expected {
				return true
			}
		}
	}
	if p.tokens == nil {
		p.tokens = map[string]int{}
	}
	p.tokens[cacheKey("", Request{Messages: r.Messages})] = tokens
	return false
}

func truncationWarning(r Request, tokens int) string {
	const warning = "warning: the server read only %d of about %d tokens, so the model may not have seen the " +
		"statement. Give it a larger context; for Ollama, start it with OLLAMA_CONTEXT_LENGTH=16384"
	return fmt.Sprintf(warning, tokens, len(r.String())/bytesPerToken)
}
