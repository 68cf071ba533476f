package replay

import (
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// knowledge says, for each communicator, how many of the rank's collectives on
// it are sure to have started before now. It is a vector clock cut down to what
// the concurrent check needs.
type knowledge map[*member]int

func (k knowledge) learn(other knowledge) {
	for m, n := range other {
		k[m] = max(k[m], n)
	}
}

func (t *thread) publish(k *knowledge) {
	if *k == nil {
		*k = knowledge{}
	}
	k.learn(t.knows)
}

func (t *thread) exchange(k *knowledge) {
	t.publish(k)
	t.knows.learn(*k)
}

// at returns the knowledge that goes with the variable at r.
func (t *thread) at(r *ref) *knowledge {
	k := t.syncs[r.hash()]
	if k == nil {
		k = knowledge{}
		t.syncs[r.hash()] = k
	}
	return &k
}

// checkOverlap reports a collective that no synchronization orders after the rank's last one on its communicator.
func (t *thread) checkOverlap(e *entry, m *member) {
	last := m.last
	ordered := t.knows[m] == m.started
	m.started++
	m.last, t.knows[m] = e, m.started
	// Under a lock, the order of two calls that are alike makes no difference.
	if ordered || t.unsynced || e.locked && last.locked && e.at.site == last.at.site && e.call.Kind == calls.Barrier && same(e.label, last.label) {
		return
	}
	here, other := e, last
	if here.thread.spawn == nil {
		here, other = other, here
	}
	f := fault{check: Concurrent, at: here.at, keys: []*place{here.at, other.at}, message: fmt.Sprintf(
		"%s runs in a goroutine while %s may run in another on the same communicator, so ranks can order them differently "+
			"and pair the wrong calls; give each goroutine its own communicator from Dup", here.call.Name, other.call.Name)}
	f.note(here.thread.spawn, "the goroutine starts here")
	f.note(other.at, other.call.Name+" is called here")
	t.report(f)
	t.endRun()
}

// The state of a WaitGroup, a Mutex or a Once is an integer in place of the
// struct, so that its zero value works and a speculation can take it back.
func syncModel(pkg, name string) model {
	if pkg == "sync/atomic" {
		return atomicModel(name)
	}
	switch name {
	case "WaitGroup.Add":
		return func(t *thread, c *invocation) value { return t.addToGroup(t.pointer(c.args[0]), c.args[1]) }
	case "WaitGroup.Done":
		return func(t *thread, c *invocation) value { return t.addToGroup(t.pointer(c.args[0]), integer(-1)) }
	case "WaitGroup.Go", "Group.Go", "Group.TryGo":
		return (*thread).goInGroup
	case "WaitGroup.Wait", "Group.Wait":
		return (*thread).waitForGroup
	case "Group.SetLimit":
		return func(t *thread, c *invocation) value {
			t.unsynced = t.unsynced || c.args[1].kind != kInt || c.args[1].n == 1
			return value{}
		}
	case "WithContext":
		return func(t *thread, c *invocation) value {
			return tuple(t.newObject(t.frame.moment(), value{}).self.value(), derive(saltPart, c.args[0]).with(nonNil))
		}
	case "Mutex.Lock", "RWMutex.Lock", "Mutex.Unlock", "RWMutex.Unlock":
		return (*thread).lock
	case "RWMutex.RLock", "RWMutex.RUnlock":
		return nothing
	case "Once.Do":
		return func(t *thread, c *invocation) value { return t.once(t.pointer(c.args[0]), c.args[1], "") }
	case "OnceFunc", "OnceValue", "OnceValues":
		return func(t *thread, c *invocation) value {
			state := &t.newObject(t.frame.moment(), value{}).self
			return t.native(func(t *thread, call *invocation) value { return t.once(state, c.args[0], call.results) }, c.args[0])
		}
	case "Pool.Get":
		return (*thread).poolGet
	case "Pool.Put":
		return releaseModel("put back in its pool")
	case "Cond.Wait", "Mutex.TryLock":
		return func(t *thread, c *invocation) value { t.endRun(); return value{} }
	}
	return nil
}

func (t *thread) addToGroup(group *ref, n value) value {
	t.poke(group.field(0), add(t.peek(group.field(0)), n))
	t.publish(t.at(group))
	return value{}
}

func (t *thread) goInGroup(c *invocation) value {
	group := t.pointer(c.args[0])
	t.addToGroup(group, integer(1))
	t.spawnThread(c.args, func(t *thread) {
		call := &invocation{}
		if c.pkg != "sync" {
			call.results, call.flags = string(code.ResultError), code.ErrorExits
		}
		if err := t.apply(c.args[1], call, true); call.results != "" && t.peek(group.field(1)).isZero() {
			t.poke(group.field(1), err)
		}
		t.addToGroup(group, integer(-1))
	})
	return boolean(true)
}

func (t *thread) waitForGroup(c *invocation) value {
	if !t.effect() {
		return value{}
	}
	t.effects++
	group := t.pointer(c.args[0])
	count := func() value { return t.number(t.peek(group.field(0))) }
	// A count that replay has lost is waited out.
	t.await(&wait{ready: func() bool { return count().isZero() }, patient: count().kind != kInt})
	t.knows.learn(*t.at(group))
	return t.peek(group.field(1))
}

// lock keeps threads out of each other's critical sections. It passes no
// knowledge on, since ranks may take a lock in different orders.
func (t *thread) lock(c *invocation) value {
	if t.speculating > 0 && len(t.threads) == 1 {
		return value{}
	}
	held := t.pointer(c.args[0])
	if strings.HasSuffix(c.short, "Unlock") {
		t.locks = max(0, t.locks-1)
		t.poke(held, value{})
		return value{}
	}
	isFree := func() bool { return len(t.threads) == 1 || !same(t.peek(held), integer(1)) }
	if isFree() || t.effect() && t.await(&wait{ready: isFree}) {
		t.locks++
		t.poke(held, integer(1))
	}
	return value{}
}

func (t *thread) once(state *ref, fn value, results string) value {
	done := t.peek(state.field(0))
	if done.kind != kInt && t.speculating > 0 {
		t.mayCall([]value{fn}, done)
		return derive(saltPart, done)
	}
	first := t.decide(equal(done, value{}), question{prefer: true})
	t.took(int(boolean(first).n), done.because(&origin{what: "whether this rank has been here before", at: t.here()}))
	if first {
		t.poke(state.field(0), integer(1))
		t.poke(state.field(1), t.callback(fn, results))
	}
	t.exchange(t.at(state))
	return t.peek(state.field(1))
}

func (t *thread) poolGet(c *invocation) value {
	for _, field := range t.peek(t.pointer(c.args[0])).partList() {
		if field.kind == kFunc {
			return t.callback(field, string(code.ResultOther))
		}
	}
	return unknown(t.frame.moment()).with(murky)
}

// sleep lets other goroutines run, as a loop that polls a variable needs.
func (t *thread) sleep(*invocation) value {
	if len(t.threads) > 1 && t.speculating == 0 {
		waited := false
		t.await(&wait{ready: func() bool { defer func() { waited = true }(); return waited }})
	}
	return value{}
}

func atomicModel(name string) model {
	op := name[strings.LastIndex(name, ".")+1:]
	return func(t *thread, c *invocation) value {
		r := t.pointer(c.args[0])
		old := t.peek(r)
		t.exchange(t.at(r))
		switch {
		case strings.HasPrefix(op, "Load"):
		case strings.HasPrefix(op, "Store"), strings.HasPrefix(op, "Swap"):
			t.poke(r, c.args[1])
		case strings.HasPrefix(op, "Add"):
			t.poke(r, add(old, c.args[1]))
			return t.peek(r)
		case strings.HasPrefix(op, "CompareAndSwap"):
			swapped := equal(old, c.args[1])
			t.poke(r, t.join(c.args[2], old, swapped, true))
			return swapped
		default:
			t.poke(r, derive(hashText(op), old, c.args[1]))
		}
		return old
	}
}
