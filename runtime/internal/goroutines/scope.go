package goroutines

import "slices"

// A Scope picks out the goroutines that belong to a job. The nil Scope is the whole process.
type Scope struct {
	root  ID
	older map[ID]bool
}

// TestScope returns the scope of a job that the calling goroutine is about to start
// inside a test binary, among the goroutines of other tests.
func TestScope() *Scope {
	all := All()
	s := &Scope{root: all[0].ID, older: map[ID]bool{}}
	for _, g := range all {
		s.older[g.ID] = true
	}
	return s
}

// A relation says how a goroutine stands to a job.
type relation int

const (
	member    relation = iota // started under the job's root, or not known to be otherwise
	bystander                 // shared by the whole binary, as a worker pool is, or left by an earlier test
	stranger                  // another test's, or the root itself, which only waits for the job
)

// A family traces goroutines to their ancestors, as far as those are alive.
type family struct {
	*Scope
	live  map[ID]Goroutine
	known map[ID]relation
}

func (s *Scope) family(all []Goroutine) family {
	f := family{Scope: s, live: make(map[ID]Goroutine, len(all)), known: map[ID]relation{}}
	for _, g := range all {
		f.live[g.ID] = g
	}
	return f
}

func (f family) relation(id ID) relation {
	if f.Scope == nil {
		return member
	}
	r, ok := f.known[id]
	if !ok {
		r = f.trace(id)
		f.known[id] = r
	}
	return r
}

func (f family) trace(id ID) relation {
	g, alive := f.live[id]
	switch {
	case id == f.root || g.runsTests():
		return stranger
	case g.Parent == f.root:
		return member
	case !alive && !f.older[id]:
		return member // the line is broken, so it may be ours
	}
	if f.older[id] {
		if parent, ok := f.live[g.Parent]; ok && f.relation(parent.ID) == member {
			return member
		}
		return bystander
	}
	return f.relation(g.Parent)
}

// runsTests reports whether the testing package runs the goroutine.
func (g Goroutine) runsTests() bool {
	return packageOf(g.Creator) == "testing" ||
		slices.ContainsFunc(g.Stack, func(f Frame) bool { return f.Function == "testing.(*M).Run" })
}
