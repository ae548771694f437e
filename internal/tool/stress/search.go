package stress

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
)

// A Case is one generated input. Length predicts a program's time only among
// inputs with similar numbers, which share a Family.
type Case struct {
	Input  []byte
	Family string
}

// ErrNoCase, wrapped in a CaseSource's error, skips that one number.
var ErrNoCase = errors.New("no input could be drawn")

// A CaseSource draws case k, always the same one.
type CaseSource func(ctx context.Context, k int) (Case, error)

// A Budget says which cases to try.
type Budget struct {
	Start int
	Runs  int           // with 0, repeated inputs are skipped, and the search ends when only they come
	Time  time.Duration // 0 is no limit
	Shard parallel.Shard
	// Aim, if set, leaves out the inputs whose answer it does not admit.
	Aim *recipe.Aim
	// Guidance, if set, lets a guided search take turns with the cases.
	Guidance *Guidance
}

// A Report is the outcome of a search.
type Report struct {
	Finding    *Finding
	Runs       int   // inputs that were judged
	Guided     int   // candidates of the guided search, few of which were judged
	Slowest    Run   // the program's
	Longest    int   // bytes of the longest of them
	Skipped    int   // inputs that were too long for every peer
	OffAim     int   // inputs whose answer was not as the aim has it
	Undrawn    int   // cases that could not be drawn
	WhyUndrawn error // for the last of them
	Exhausted  bool  // nothing new came any more
	Printed    bool  // the program printed something on some input
	Slow       []SlowPeer

	// The program's outputs, by which a search that finds nothing may prove little.
	answers  suspect.Answers
	examples suspect.Examples
}

// A Run is what an input took.
type Run struct {
	Time  time.Duration
	Bytes int
}

// A SlowPeer passed a limit on an input, and was spared those nearly as long.
type SlowPeer struct {
	Name   string
	Length int
	Crash  string // its last words, if it crashed instead
}

func (p SlowPeer) isLike(other SlowPeer) bool {
	return p.Name == other.Name && (p.Crash == "") == (other.Crash == "")
}

func (p SlowPeer) trouble() string {
	if p.Crash != "" {
		return "crashed (" + p.Crash + ")"
	}
	return "passed a limit"
}

// ErrUndecided is wrapped by errors that mean that nothing could be judged.
var ErrUndecided = errors.New("undecided")

// patience is how many cases in a row may bring nothing new. They cost only their drawing.
const patience = 20_000

// Search tries cases in order until one fails. Workers run ahead, but all that is
// learnt is applied in order, so the outcome does not depend on Jobs.
func (t *Tester) Search(ctx context.Context, source CaseSource, budget Budget) (Report, error) {
	if len(t.Peers) == 0 && t.Oracle != NoOracle {
		return Report{}, fmt.Errorf("%w: no variant is left to compare with", ErrUndecided)
	}
	s := &search{Tester: t, source: source, budget: budget, seen: map[[sha256.Size]byte]bool{}, ceilings: map[peerFamily]int{}}
	s.pace.share = budget.Time / 8
	if budget.Guidance != nil {
		s.guided = &guided{Guidance: *budget.Guidance}
	}
	s.bar = progress.Start("stress", budget.Shard.Size(budget.Runs))
	defer s.bar.Done()
	timed := ctx
	if budget.Time > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, budget.Time)
		defer cancel()
	}
	err := parallel.Ordered(timed, t.Jobs, budget.numbers(), s.attempt, func(k int, a attempt) error {
		if err := s.record(timed, k, a); err != nil || !s.isTurn() {
			return err
		}
		return s.takeTurn(timed)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = ctx.Err()
	}
	if err == nil && s.report.Finding == nil && s.timeOut != nil && s.report.Runs > 0 {
		s.report.Finding = s.timeOut
	}
	if err == nil && s.report.Runs == 0 && (budget.Runs == 0 || budget.Shard.Size(budget.Runs) > 0) {
		err = s.whyNothingRan()
	}
	return s.report, err
}

func (b Budget) numbers() iter.Seq[int] {
	count := math.MaxInt - b.Start
	if b.Runs > 0 {
		count = min(count, b.Runs)
	}
	return func(yield func(int) bool) {
		for i := range b.Shard.Below(count) {
			if !yield(b.Start + i) {
				return
			}
		}
	}
}

type peerFamily struct {
	peer   *runner.Program
	family string
}

type search struct {
	*Tester
	source CaseSource
	pace   pace
	budget Budget
	bar    *progress.Bar
	report Report
	idle   int // the cost, in small cases, of those since the last new one

	crashes crashes
	guided  *guided
	fresh   int      // new cases since the last guided turn
	first   [][]byte // the first few inputs

	mu       sync.RWMutex // record writes the maps while workers read them
	seen     map[[sha256.Size]byte]bool
	ceilings map[peerFamily]int
	// timeOut passed a limit where the reference has no answer. It is reported if nothing better is found.
	timeOut *Finding
}

type attempt struct {
	Case
	undrawn error
	digest  [sha256.Size]byte
	peers   []*runner.Program
	trial   trial
	err     error
}

func (s *search) attempt(ctx context.Context, k int) (attempt, error) {
	c, err := s.pace.draw(ctx, s.source, k)
	if errors.Is(err, ErrNoCase) {
		return attempt{undrawn: err}, nil
	} else if err != nil {
		return attempt{}, err
	}
	return s.judge(ctx, attempt{Case: c, digest: sha256.Sum256(c.Input)}), nil
}

func (s *search) judge(ctx context.Context, a attempt) attempt {
	var wanted bool
	if a.peers, wanted = s.admit(a); wanted {
		a.trial, a.err = s.try(ctx, a.Input, a.peers)
	}
	return a
}

// isTurn reports whether the guided search is due.
func (s *search) isTurn() bool {
	if s.guided == nil || s.guided.idle >= idleTurns || s.fresh < roundLength {
		return false
	}
	s.fresh = 0
	return true
}

// admit returns the peers that an input is short enough for, and whether to run it.
// Once an input is not wanted it never is again, so a worker may act on an early answer.
func (s *search) admit(a attempt) (peers []*runner.Program, wanted bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, peer := range s.Peers {
		if ceiling, slow := s.ceilings[peerFamily{peer, a.Family}]; !slow || len(a.Input) <= ceiling {
			peers = append(peers, peer)
		}
	}
	return peers, !s.seen[a.digest] && (len(peers) > 0 || s.Oracle == NoOracle || s.Oracle == Reference && s.timeOut == nil)
}

func (s *search) record(ctx context.Context, k int, a attempt) error {
	peers, wanted := s.admit(a)
	switch {
	case a.undrawn != nil:
		s.report.Undrawn++
		s.report.WhyUndrawn = a.undrawn
		return s.rest(patience / 100)
	case !wanted:
		if !s.seen[a.digest] {
			s.report.Skipped++
			s.fresh++
		}
		return s.rest(1 + len(a.Input)>>15)
	case len(peers) != len(a.peers):
		// The worker asked a peer that has since proved too slow.
		a.trial, a.err = s.try(ctx, a.Input, peers)
	}
	if a.err != nil {
		return a.err
	}
	if crash := a.trial.crash; crash != nil && !s.crashes.onlyWhenLarge(ctx, s.Tester, a.Input, *crash) {
		return referenceFailed(s.Peers[0], a.Input, crash.Report())
	}
	if s.budget.Aim.HasAnswer() && (!a.trial.hasAnswer || !s.budget.Aim.Admits(a.trial.answer)) {
		s.report.OffAim++
		s.fresh++
		return s.rest(1)
	}
	s.learn(k, a)
	if a.trial.finding != nil {
		s.report.Finding = a.trial.finding
		s.report.Finding.Number = k
		return parallel.Stop
	}
	return nil
}

func (s *search) rest(cost int) error {
	if s.budget.Runs > 0 {
		s.bar.Add(1)
	} else if s.idle += cost; s.idle >= patience {
		s.report.Exhausted = true
		return parallel.Stop
	}
	return nil
}

func (s *search) learn(k int, a attempt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.idle = 0; k != Unnumbered {
		s.fresh++
	}
	if a.trial.time > s.report.Slowest.Time {
		s.report.Slowest = Run{a.trial.time, len(a.Input)}
	}
	if s.budget.Runs == 0 {
		s.seen[a.digest] = true
	}
	for _, peer := range a.trial.slow {
		// Well below, or each of many slightly shorter inputs would cost a whole time limit.
		s.ceilings[peerFamily{peer, a.Family}] = len(a.Input) * 2 / 3
		slow := SlowPeer{peer.Name, len(a.Input), lastWords(a.trial.crash)}
		if i := slices.IndexFunc(s.report.Slow, slow.isLike); i >= 0 {
			s.report.Slow[i].Length = min(s.report.Slow[i].Length, slow.Length)
		} else {
			s.report.Slow = append(s.report.Slow, slow)
		}
	}
	if !a.trial.judged {
		if f := a.trial.unanswered; f != nil && s.timeOut == nil && s.Oracle == Reference {
			f.Number, s.timeOut = k, f
		}
		s.report.Skipped++
		return
	}
	if len(a.trial.slow) == 0 {
		s.crashes.noteAnswered(a.Input)
	}
	if s.report.Runs++; s.report.Runs <= plainCases {
		s.first = append(s.first, a.Input)
	}
	s.report.Printed = s.report.Printed || len(bytes.TrimSpace(a.trial.output)) > 0
	s.report.examples.Add(suspect.Example{Input: a.Input, Answer: a.trial.output})
	if !s.report.answers.Vary() {
		s.report.answers.Add(suspect.Summarize(a.trial.output))
	}
	s.bar.Add(1)
	if len(a.Input) > s.report.Longest {
		s.report.Longest = len(a.Input)
		s.bar.Status(fmt.Sprintf("inputs of up to %d bytes", len(a.Input)))
	}
}

func (s *search) whyNothingRan() error {
	switch {
	case len(s.report.Slow) > 0:
		slow := s.report.Slow[0]
		trouble := slow.trouble()
		if slow.Crash == "" {
			trouble += " of time, memory or output"
		}
		return fmt.Errorf("%w: the %s %s %s on every input, even one of %d bytes",
			ErrUndecided, s.peerRole(), slow.Name, trouble, slow.Length)
	case s.report.OffAim > 0:
		return fmt.Errorf("%w: none of %d inputs has the answer that aim %s asks for", ErrUndecided, s.report.OffAim, s.budget.Aim.Name)
	case s.report.WhyUndrawn != nil:
		return fmt.Errorf("%w: %w", ErrUndecided, s.report.WhyUndrawn)
	}
	return fmt.Errorf("%w: the time ran out before one input was judged", ErrUndecided)
}

func (t *Tester) peerRole() string {
	if t.Oracle == Reference {
		return "reference"
	}
	return "variant"
}
