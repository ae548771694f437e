package machine

import "github.com/ccfg-lang/ccfg-go/internal/lang/program"

// Enter starts a pass of a loop or an activation of a rule.
func (s *State) Enter(scope *program.Scope) {
	if scope.Rule != nil {
		s.suspended = &activation{s.takeFrame(scope), s.suspended}
		return
	}
	s.clearFrame(scope)
}

// Leave ends what Enter started.
func (s *State) Leave(scope *program.Scope) {
	if scope.Retained {
		s.retain(scope, s.takeFrame(scope))
	}
	s.clearFrame(scope)
	if scope.Rule != nil {
		s.putFrame(s.suspended.slots, s.depth > 0)
		s.suspended = s.suspended.next
	}
}

func (s *State) clearFrame(scope *program.Scope) {
	for _, id := range s.code.frames[scope.ID] {
		if sl := &s.slots[id]; sl.isEmpty() {
			continue
		} else if sl.level == s.depth && sl.store == nil && len(sl.text) == 0 {
			sl.status, sl.open = Absent, false
		} else {
			s.edit(id).empty()
		}
	}
}

// takeFrame moves the values of a scope out of their slots.
func (s *State) takeFrame(scope *program.Scope) []saved {
	var frame []saved
	for _, id := range s.code.frames[scope.ID] {
		if !s.slots[id].isEmpty() {
			sl := s.edit(id)
			frame = append(frame, s.copyOf(id))
			sl.shared = true
			sl.empty()
		}
	}
	return frame
}

// putFrame undoes takeFrame. If the frame may be put back again, it is shared.
func (s *State) putFrame(frame []saved, shared bool) {
	for i := range frame {
		sl := s.edit(frame[i].id)
		s.restore(&frame[i])
		sl.level, sl.shared = s.depth, sl.shared || shared
	}
}

// finished is the frames of a Retained scope.
type finished struct{ frames [][]saved }

func (f *finished) size() int         { return len(f.frames) }
func (f *finished) truncate(size int) { f.frames = f.frames[:size] }
func (f *finished) settle()           {}

func (s *State) retain(scope *program.Scope, frame []saved) {
	sl := s.edit(s.code.retained[scope.ID])
	if sl.store == nil {
		sl.store = &finished{}
	}
	sl.status = OK
	list := sl.store.(*finished)
	list.frames = append(list.frames, frame)
}

func (c *Code) revisit(r *program.Revisit) func(*State) bool {
	body, id := c.Actions(r.Body), c.retained[r.Scope.ID]
	changes := false
	program.Block{r}.Walk(func(n program.Node) {
		switch n.(type) {
		case *program.Assign, *program.Reserve, *program.Start, *program.Feed:
			changes = true
		}
	})
	return func(s *State) bool {
		list, _ := s.slots[id].store.(*finished)
		if list == nil {
			return true
		}
		live := s.takeFrame(r.Scope)
		after := &finished{}
		for _, frame := range list.frames {
			s.putFrame(frame, true)
			if !s.step() || !body(s) {
				return false
			}
			if changes {
				after.frames = append(after.frames, s.takeFrame(r.Scope))
			}
			s.clearFrame(r.Scope)
		}
		if changes {
			s.edit(id).store = after
		}
		s.putFrame(live, s.depth > 0)
		return true
	}
}
