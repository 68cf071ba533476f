package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// isFarOff reports whether a library's call goes so far down that it is not worth following.
// The package below has been checked with uniform arguments, and a chain of libraries
// must not cost the square of its length. But any call may be what waits for a goroutine.
func (t *Thread) isFarOff(c *Invocation) bool {
	f := t.Frame
	if f.hops < maxHops || t.Whole || t.alive > 1 || c.Pkg == f.Func.Pkg.Path || !t.Program.Communicates(c.Pkg) {
		return false
	}
	return !slices.ContainsFunc(c.Args, func(v value.Value) bool { return v.Kind == value.KindFunc || v.Why != nil })
}

func (t *Thread) callFarOff(c *Invocation) value.Value {
	if !t.Communicate() {
		return value.Value{}
	}
	t.Doubt()
	t.Loosen("code that replay does not follow may communicate before it")
	t.LoseTrack(value.Tuple(c.Args...))
	t.Scramble(t.MurkyValue(), c.Args...)
	return t.MurkyResults(c)
}

// callUnknown stands in for a function value that replay does not know, such as a library's callback.
func (t *Thread) callUnknown(fn value.Value, c *Invocation) value.Value {
	if fn.Is(value.Murky) && t.Owes() && t.Effect() {
		t.AbandonAll()
	}
	if fn.Is(value.Murky) && t.Whole && t.Speculating == 0 {
		t.Doubt() // it may be one of the program's own
		t.AbandonAll()
		t.Loosen("code that replay does not follow may communicate before it")
	}
	return t.CallOpaque(c, append([]value.Value{fn}, c.Args...), value.SaltPart)
}

// CallOpaque takes a call to be a function of its arguments that may change all
// that they point to. It can't tell which parts of a struct the function uses,
// so what comes of one with differing parts is murky.
func (t *Thread) CallOpaque(c *Invocation, args []value.Value, salt uint64) value.Value {
	return t.callOpaque(c, args, salt, false)
}

// callOpaque takes a quiet function not to use the resources that its arguments lead to.
func (t *Thread) callOpaque(c *Invocation, args []value.Value, salt uint64, quiet bool) value.Value {
	sum := t.Digest(salt, args...).Decode()
	sum.Marks &^= value.Input
	if sum.Why != nil && slices.ContainsFunc(args, func(v value.Value) bool { return v.Kind > value.KindUnknown || v.Is(value.Murky) }) {
		sum.Marks |= value.Mixed
	}
	if t.Scramble(sum, args...) && !quiet {
		t.GoBlind()
	}
	t.MayCall(args, sum)
	return t.UnknownResults(c, sum, true)
}

// Scramble makes all that the values point to depend on by, and reports whether they lead to a resource.
func (t *Thread) Scramble(by value.Value, args ...value.Value) (holdsResource bool) {
	var written []*value.Object
	w := memory.Walker{Heap: &t.Heap, Limit: memory.MaxWalked, Enter: func(o *value.Object) { written = append(written, o) }}
	w.Visit = func(v value.Value) {
		switch p := v.P.(type) {
		case memory.Resource:
			holdsResource = true
		case *channel:
			t.Unsynced, p.shared = true, true
		}
	}
	for _, v := range args {
		if v = v.Unboxed(); v.Kind != value.KindFunc {
			w.Walk(v)
		}
	}
	for _, o := range written {
		o.Unordered = nil
		t.Set(o, value.MapParts(o.Val, func(v value.Value) value.Value {
			if v.Refers() {
				return v
			}
			return value.Derive(value.SaltBlur, v, by).With(value.Mixed | value.Summary)
		}))
	}
	return holdsResource
}

// UnknownResults returns results that depend on sum. If mixed, a struct among them
// may have uniform fields although sum differs between ranks.
func (t *Thread) UnknownResults(c *Invocation, sum value.Value, mixed bool) value.Value {
	return c.Shape(func(letter byte, i int) value.Value {
		v := value.Derive(uint64(i), sum).With(sum.Marks & value.Input)
		if letter == code.ResultOther || letter == code.ResultRequest {
			v = value.Derive(t.Frame.Moment(), v).With(v.Marks & value.Input) // two calls give two objects
			if mixed && v.Why != nil {
				v.Marks |= value.Mixed
			}
		}
		return v
	})
}

// MayCall accounts for the function values among the arguments of a call whose
// code replay can't see, which may call them any number of times.
func (t *Thread) MayCall(args []value.Value, by value.Value) {
	for _, v := range args {
		if !t.SummarizeCalls(v.Unboxed(), by) {
			t.GoBlind()
		}
	}
}

// SummarizeCalls accounts for any number of calls of a function, with arguments that
// depend on by. It reports false, and does nothing, if the function has an effect.
func (t *Thread) SummarizeCalls(v, by value.Value) bool {
	fn, ok := v.P.(*Closure)
	if !ok || t.Resolve(fn.Target).Func == nil || t.Halt != Running {
		return true
	}
	params := make([]value.Value, fn.Func.Params)
	for i := range params {
		params[i] = value.Derive(uint64(i), by).With(by.Marks & value.Input)
	}
	if by.Why != nil {
		by.Marks |= value.Mixed // the function may use only the uniform parts
	}
	start, underIf := t.Checkpoint(), t.UnderIf
	t.Speculating, t.UnderIf = t.Speculating+1, true
	t.standIns++
	defer func() { t.standIns-- }()
	t.Callback(v, "", params...)
	t.Speculating, t.UnderIf = t.Speculating-1, underIf
	quiet := t.Halt != Interrupted
	switch t.Halt {
	case Running:
		t.Generalize(start, func(old, now value.Value) value.Value { return t.Blur(old, now, by) })
	case Dead, Interrupted:
		t.RollBack(start)
		t.Halt = Running
	}
	return quiet
}

// MurkyValue returns an unknown about which nothing may be concluded.
func (t *Thread) MurkyValue() value.Value {
	t.counts[value.SaltMessage]++
	return value.Unknown(ident.Mix(ident.Mix(value.SaltMessage, uint64(t.ID)), t.counts[value.SaltMessage])).With(value.Murky)
}

// MurkyResults returns the results of a call that succeeds in a way that replay does not follow.
func (t *Thread) MurkyResults(c *Invocation) value.Value {
	return c.Shape(func(letter byte, _ int) value.Value {
		if letter == code.ResultError {
			return value.Value{}
		}
		return t.MurkyValue()
	})
}

// NewError returns an error that is not nil, and wraps those among from.
func (t *Thread) NewError(from ...value.Value) value.Value {
	t.noteError()
	return value.Wrapping(t.Frame.Site(), from...)
}

// Differing returns a new unknown that no other rank has, unless the user declares it uniform.
func (t *Thread) Differing(what string) value.Value {
	site := t.Frame.Site()
	if t.DeclaredUniform() {
		return value.Unknown(site)
	}
	t.counts[site]++
	v := value.Unknown(ident.Mix(ident.Mix(site, uint64(t.ID)), t.counts[site]))
	v.Why = &value.Origin{What: what, At: t.Here(), Outside: true}
	return v
}

// Speaks reports whether a function value is known to communicate.
func (t *Thread) Speaks(v value.Value) bool {
	fn, ok := v.P.(*Closure)
	return ok && t.Resolve(fn.Target).Func != nil && fn.Func.loud
}

// skips reports whether a call into another package can be left out, since all processes make it
// and that package's own replay has shown it to leave no trace. A whole program follows it even so,
// on its own sizes and values, unless its known fault would only get in the way.
// The first process to come to a call decides for all, or their collectives would not pair.
func (t *Thread) skips(c *Invocation) bool {
	if c.Func == nil || !c.Func.Closed || c.Func.Pkg == t.home {
		return false
	}
	now := t.Frame.Moment()
	if _, decided := t.skipped[now]; !decided {
		t.skipped[now] = t.maySkip(c)
	}
	return t.skipped[now]
}

func (t *Thread) maySkip(c *Invocation) bool {
	f := t.Frame
	if f.side.Holds() || f.Guessing() || t.Owes() || !t.Alone() {
		return false
	}
	allInStep := func(v value.Value) bool {
		if r, ok := v.P.(memory.Resource); ok {
			return t.Host.Shared(r)
		}
		// A number that the package has not seen may be a wrong one, but that shows in the first package down.
		return v.Why == nil && !v.Is(value.Murky) && (v.Kind == value.KindUnknown || v.IsConstant() && !v.IsZero() && (c.Func.Faulty || f.hops > 0))
	}
	return (c.Func.Faulty || !t.Whole) && !slices.ContainsFunc(c.Args, func(v value.Value) bool { return !allInStep(v) })
}

// WroteOutside reports whether the process has changed a variable that was there before its entry.
func (k *Process) WroteOutside() bool {
	return k.WroteOld(k.booted)
}
