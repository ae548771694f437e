package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// In a dialogue, each program's output is the other's input. It passes through us, so we
// can record it, tell whose output ended first, and see that nothing moves any more.

// An Interactor holds the dialogue with a solution, and gives the verdict.
type Interactor interface {
	Interact(ctx context.Context, solution *Program, input, answer []byte, limits Limits) (Result, error)
}

// IsInteractive reports whether p's runs are dialogues.
func (p *Program) IsInteractive() bool { return p.io != nil && p.io.Interactor != nil }

// WithInteractor returns a copy of p whose runs are dialogues with that interactor.
func (p *Program) WithInteractor(i Interactor) *Program {
	p = p.WithEnv()
	p.io = &IO{Interactor: i}
	return p
}

// RunWithAnswer is Run for a test whose answer is known. Only an interactor is told of that.
func (p *Program) RunWithAnswer(ctx context.Context, input, answer []byte, limits Limits) (Result, error) {
	if p.IsInteractive() {
		return p.io.Interactor.Interact(ctx, p, input, answer, limits)
	}
	return p.Run(ctx, input, limits)
}

// A Conversation is how a dialogue went. The solution's result has its text.
type Conversation struct {
	Solution, Interactor Result
	// SolutionFirst means that it ended first, so that the interactor's end did not cause its own.
	SolutionFirst bool
}

// Converse runs p with an interactor. Once one has ended, the other is stopped unless it still matters:
// the interactor after a solution that is OK, and the solution after an interactor whose result is good.
func (p *Program) Converse(
	ctx context.Context, limits Limits, interactor *Program, args []string, isGood func(Result) bool,
) (c Conversation, err error) {
	d := &dialogue{}
	solution, jury := &party{dialogue: d, mark: '>'}, &party{dialogue: d, mark: '<'}
	solution.other, jury.other = jury, solution
	defer solution.closeAll()
	defer jury.closeAll()
	if err := errors.Join(solution.open(), jury.open()); err != nil {
		return c, err
	}
	var relays, runs sync.WaitGroup
	relays.Go(solution.relay)
	relays.Go(jury.relay)
	var juryErr error
	runs.Go(func() {
		// It reads all that the solution prints, and may well be written in a slower language.
		patience := Limits{Time: 4*limits.OrDefaults().Time + 5*time.Second}
		c.Interactor, juryErr = interactor.run(ctx, nil, patience, args, jury)
		jury.leave(juryErr != nil || !isGood(c.Interactor))
	})
	c.Solution, err = p.run(ctx, nil, limits, nil, solution)
	solution.leave(err != nil || c.Solution.Verdict != OK && d.first.Load() != jury)
	runs.Wait()
	// A descendant that has left the process group may hold a pipe open.
	cutOff := time.AfterFunc(time.Second, func() {
		solution.closeAll()
		jury.closeAll()
	})
	relays.Wait()
	cutOff.Stop()
	c.Solution.Dialogue, c.SolutionFirst = d.record.text(), d.first.Load() == solution
	if most := limits.OrDefaults().Output; c.Solution.Verdict == OK && solution.sent.Load() > most {
		c.Solution.Verdict, c.Solution.Detail = usage{output: most + 1}.exceeds(limits.OrDefaults())
	}
	return c, errors.Join(err, juryErr)
}

type dialogue struct {
	first  atomic.Pointer[party] // to end
	record transcript
}

// A party is one of the two programs.
type party struct {
	*dialogue
	other *party
	mark  byte // of its lines

	stdin, stdout *os.File // its own ends of the pipes
	to, from      *os.File // ours

	sent      atomic.Int64
	activity  atomic.Int32
	dismissed atomic.Bool

	// Only its watcher uses these.
	moved int64 // bytes in both directions, at the last sample
	stuck int   // samples in a row that looked like a deadlock
}

// The activities of a party.
const (
	busy int32 = iota
	asleep
	onPipe
)

func (p *party) open() (err error) {
	if p.stdin, p.to, err = os.Pipe(); err == nil {
		p.from, p.stdout, err = os.Pipe()
	}
	return err
}

func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // it may be nil, or closed already
	}
}

// handOver closes our copies of the program's ends, so that the pipes end with it.
func (p *party) handOver() { closeFiles(p.stdin, p.stdout) }

func (p *party) closeAll() { closeFiles(p.stdin, p.stdout, p.to, p.from) }

// leave is called once the program has ended, or has failed to start.
func (p *party) leave(dismissOther bool) {
	p.first.CompareAndSwap(nil, p)
	p.activity.Store(asleep)
	p.other.dismissed.Store(dismissOther)
	p.handOver()
}

// relay goes on reading when the other has gone, so that nobody dies of a broken pipe.
func (p *party) relay() {
	buffer := make([]byte, 64<<10)
	for {
		n, err := p.from.Read(buffer)
		if n > 0 {
			p.sent.Add(int64(n))
			p.record.add(p.mark, buffer[:n])
			_, _ = p.other.to.Write(buffer[:n])
		}
		if err != nil {
			p.first.CompareAndSwap(nil, p) // before the other can learn of it
			closeFiles(p.other.to)
			return
		}
	}
}

// stuckSamples are enough to rule out a message that is on its way through the relay.
const stuckSamples = 20

// observe adds a sample to what the program has used. It is asleep only while the other is too.
func (p *party) observe(now snapshot, u *usage) {
	activity := busy
	if !now.runnable {
		if activity = asleep; now.onPipe() {
			activity = onPipe
		}
	}
	p.activity.Store(activity)
	others, moved := p.other.activity.Load(), p.sent.Load()+p.other.sent.Load()
	isStill := moved == p.moved && activity != busy && others != busy
	p.moved = moved
	if isStill {
		u.asleep += watchInterval
	}
	if p.stuck++; !isStill || activity != onPipe || others != onPipe {
		p.stuck = 0
	}
	if p.mark == '>' {
		u.output, u.deadlocked = p.sent.Load(), u.deadlocked || p.stuck >= stuckSamples
	}
}

const flushHint = "is the output flushed after each line, and does each line end?"

// A transcript has the lines of a dialogue as problem packages show them: the solution's
// after ">", and the interactor's after "<". It keeps the start and the end of a long one.
type transcript struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    bool
	open       byte // the mark of the last line, if that has not ended
}

const transcriptEnd = 32 << 10

func (t *transcript) add(mark byte, data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for line := range bytes.Lines(data) {
		if t.open != mark {
			if t.open != 0 {
				t.tail = append(t.tail, '\n')
			}
			t.tail = append(t.tail, mark)
		}
		t.tail, t.open = append(t.tail, line...), mark
		if line[len(line)-1] == '\n' {
			t.open = 0
		}
	}
	if len(t.tail) > 3*transcriptEnd {
		if !t.dropped {
			t.head, t.dropped = bytes.Clone(t.tail[:transcriptEnd]), true
		}
		t.tail = append(t.tail[:0], t.tail[len(t.tail)-transcriptEnd:]...)
	}
}

// Gap stands in a dialogue for the middle that was left out.
const Gap = "[...]"

// text is never nil.
func (t *transcript) text() []byte {
	text := append([]byte{}, t.tail...)
	if t.dropped {
		if at := bytes.IndexByte(text, '\n'); at < len(text)-1 {
			text = text[at+1:]
		}
		text = fmt.Appendf(nil, "%s\n%s\n%s", bytes.TrimSuffix(t.head, []byte("\n")), Gap, text)
	}
	if t.open != 0 {
		text = append(text, '\n')
	}
	return text
}

// LastLines returns the end of a dialogue, which is where it went wrong.
func LastLines(dialogue []byte, n int) []byte {
	lines := bytes.SplitAfter(bytes.TrimSuffix(dialogue, []byte("\n")), []byte("\n"))
	if len(lines) <= n {
		return dialogue
	}
	return fmt.Appendf(nil, "%s\n%s\n", Gap, bytes.Join(lines[len(lines)-n+1:], nil))
}
