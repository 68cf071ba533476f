package stdlib

import (
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// The state of a WaitGroup, a Mutex or a Once is an integer in place of the
// struct, so that its zero value works and a speculation can take it back.
func syncModel(pkg, name string) interp.Model {
	if pkg == "sync/atomic" {
		return atomicModel(name)
	}
	switch name {
	case "WaitGroup.Add":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return addToGroup(t, t.Pointer(c.Args[0]), c.Args[1])
		}
	case "WaitGroup.Done":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return addToGroup(t, t.Pointer(c.Args[0]), value.Int(-1))
		}
	case "WaitGroup.Go", "Group.Go", "Group.TryGo":
		return goInGroup
	case "WaitGroup.Wait", "Group.Wait":
		return waitForGroup
	case "Group.SetLimit":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			t.Unsynced = t.Unsynced || c.Args[1].Kind != value.KindInt || c.Args[1].N == 1
			return value.Value{}
		}
	case "WithContext":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return value.Tuple(t.NewObject(t.Frame.Moment(), value.Value{}).Self.Value(), value.Derive(value.SaltPart, c.Args[0]).With(value.NonNil))
		}
	case "Mutex.Lock", "RWMutex.Lock", "Mutex.Unlock", "RWMutex.Unlock":
		return lock
	case "RWMutex.RLock", "RWMutex.RUnlock":
		return nothing
	case "Once.Do":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return doOnce(t, t.Pointer(c.Args[0]), c.Args[1], "")
		}
	case "OnceFunc", "OnceValue", "OnceValues":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			state := &t.NewObject(t.Frame.Moment(), value.Value{}).Self
			return t.Native(func(t *interp.Thread, call *interp.Invocation) value.Value {
				return doOnce(t, state, c.Args[0], call.Results)
			}, c.Args[0])
		}
	case "Pool.Get":
		return poolGet
	case "Pool.Put":
		return releaseModel("put back in its pool")
	case "Cond.Wait", "Mutex.TryLock":
		return func(t *interp.Thread, c *interp.Invocation) value.Value { t.EndRun(); return value.Value{} }
	}
	return nil
}

func addToGroup(t *interp.Thread, group *value.Ref, n value.Value) value.Value {
	t.Poke(group.Field(0), value.Add(t.Peek(group.Field(0)), n))
	t.Publish(t.ClockAt(group))
	return value.Value{}
}

func goInGroup(t *interp.Thread, c *interp.Invocation) value.Value {
	group := t.Pointer(c.Args[0])
	addToGroup(t, group, value.Int(1))
	t.SpawnThread(c.Args, func(t *interp.Thread) {
		call := &interp.Invocation{}
		if c.Pkg != "sync" {
			call.Results, call.Flags = string(code.ResultError), code.ErrorExits
		}
		if err := t.Apply(c.Args[1], call, true); call.Results != "" && t.Peek(group.Field(1)).IsZero() {
			t.Poke(group.Field(1), err)
		}
		addToGroup(t, group, value.Int(-1))
	})
	return value.Bool(true)
}

func waitForGroup(t *interp.Thread, c *interp.Invocation) value.Value {
	if !t.Effect() {
		return value.Value{}
	}
	t.Effects++
	group := t.Pointer(c.Args[0])
	count := func() value.Value { return t.Number(t.Peek(group.Field(0))) }
	// A count that replay has lost is waited out.
	t.Await(&interp.Wait{Ready: func() bool { return count().IsZero() }, Patient: count().Kind != value.KindInt})
	t.Knows.Learn(*t.ClockAt(group))
	return t.Peek(group.Field(1))
}

// lock keeps threads out of each other's critical sections. It passes no
// knowledge on, since ranks may take a lock in different orders.
func lock(t *interp.Thread, c *interp.Invocation) value.Value {
	if t.Speculating > 0 && len(t.Threads) == 1 {
		return value.Value{}
	}
	held := t.Pointer(c.Args[0])
	if strings.HasSuffix(c.Short, "Unlock") {
		t.Locks = max(0, t.Locks-1)
		t.Poke(held, value.Value{})
		return value.Value{}
	}
	isFree := func() bool { return len(t.Threads) == 1 || !value.Same(t.Peek(held), value.Int(1)) }
	if isFree() || t.Effect() && t.Await(&interp.Wait{Ready: isFree}) {
		t.Locks++
		t.Poke(held, value.Int(1))
	}
	return value.Value{}
}

func doOnce(t *interp.Thread, state *value.Ref, fn value.Value, results string) value.Value {
	done := t.Peek(state.Field(0))
	if done.Kind != value.KindInt && t.Speculating > 0 {
		t.MayCall([]value.Value{fn}, done)
		return value.Derive(value.SaltPart, done)
	}
	first := t.Decide(value.Equal(done, value.Value{}), interp.Question{Prefer: true})
	t.Took(int(value.Bool(first).N), done.Because(&value.Origin{What: "whether this rank has been here before", At: t.Here()}))
	if first {
		t.Poke(state.Field(0), value.Int(1))
		t.Poke(state.Field(1), t.Callback(fn, results))
	}
	t.Exchange(t.ClockAt(state))
	return t.Peek(state.Field(1))
}

func poolGet(t *interp.Thread, c *interp.Invocation) value.Value {
	for _, field := range t.Peek(t.Pointer(c.Args[0])).PartList() {
		if field.Kind == value.KindFunc {
			return t.Callback(field, string(code.ResultOther))
		}
	}
	return value.Unknown(t.Frame.Moment()).With(value.Murky)
}

// sleep lets other goroutines run, as a loop that polls a variable needs.
func sleep(t *interp.Thread, _ *interp.Invocation) value.Value {
	if len(t.Threads) > 1 && t.Speculating == 0 {
		waited := false
		t.Await(&interp.Wait{Ready: func() bool { defer func() { waited = true }(); return waited }})
	}
	return value.Value{}
}

func atomicModel(name string) interp.Model {
	op := name[strings.LastIndex(name, ".")+1:]
	return func(t *interp.Thread, c *interp.Invocation) value.Value {
		r := t.Pointer(c.Args[0])
		old := t.Peek(r)
		t.Exchange(t.ClockAt(r))
		switch {
		case strings.HasPrefix(op, "Load"):
			if t.GuessedInGoroutine {
				return value.Derive(t.Frame.Moment(), old).With(value.Murky) // the goroutine may have done more
			}
		case strings.HasPrefix(op, "Store"), strings.HasPrefix(op, "Swap"):
			t.Poke(r, c.Args[1])
		case strings.HasPrefix(op, "Add"):
			t.Poke(r, value.Add(old, c.Args[1]))
			return t.Peek(r)
		case strings.HasPrefix(op, "CompareAndSwap"):
			swapped := value.Equal(old, c.Args[1])
			t.Poke(r, t.Join(c.Args[2], old, swapped, true))
			return swapped
		default:
			t.Poke(r, value.Derive(ident.Text(op), old, c.Args[1]))
		}
		return old
	}
}
