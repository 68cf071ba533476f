package replay

import (
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// callForeign stands in for a function with neither code nor a model.
func (t *thread) callForeign(c *invocation) value {
	first, _, _ := strings.Cut(c.pkg, "/")
	switch {
	case calls.InRuntime(c.pkg):
	case t.program.Communicates(c.pkg) && t.program.Package(c.pkg) == nil:
		t.limitHit(t.here(), "facts do not reach as far as "+c.pkg)
		t.goBlind()
	case standard[first]:
		return t.callStandard(c)
	}
	return t.callOpaque(c, c.args, hashText(c.name))
}

// isFarOff reports whether a library's call goes so far down that it is not worth following.
// The package below has been checked with uniform arguments, and a chain of libraries
// must not cost the square of its length.
func (t *thread) isFarOff(c *invocation) bool {
	f := t.frame
	if f.hops < maxHops || t.entry.Whole || c.pkg == f.fn.Pkg.Path || !t.program.Communicates(c.pkg) {
		return false
	}
	return !slices.ContainsFunc(c.args, func(v value) bool { return v.kind == kFunc || v.why != nil })
}

func (t *thread) callFarOff(c *invocation) value {
	if !t.communicate() {
		return value{}
	}
	t.doubt()
	t.loosen()
	t.loseTrack(tuple(c.args...))
	t.scramble(t.murkyValue(), c.args...)
	return t.murkyResults(c)
}

// callUnknown stands in for a function value that replay does not know, such as a library's callback.
func (t *thread) callUnknown(fn value, c *invocation) value {
	if fn.is(murky) && len(t.pending) > 0 && t.effect() {
		t.forgetRequests(func(*request) bool { return true })
	}
	if fn.is(murky) && t.entry.Whole && t.speculating == 0 {
		t.doubt() // it may be one of the program's own
		t.loosen()
	}
	return t.callOpaque(c, append([]value{fn}, c.args...), saltPart)
}

// callOpaque takes a call to be a function of its arguments that may change all
// that they point to. It can't tell which parts of a struct the function uses,
// so what comes of one with differing parts is murky.
func (t *thread) callOpaque(c *invocation, args []value, salt uint64) value {
	sum := t.digest(salt, args...).decode()
	if sum.why != nil && slices.ContainsFunc(args, func(v value) bool { return v.kind > kUnknown || v.is(murky) }) {
		sum.marks |= murky
	}
	if t.scramble(sum, args...) {
		t.goBlind()
	}
	t.mayCall(args, sum)
	return t.unknownResults(c, sum, true)
}

// decode returns v as it comes out of code that replay can't see.
func (v value) decode() value {
	if v.is(travelled) {
		v.marks |= decoded
	}
	return v
}

// scramble makes all that the values point to depend on by, and reports whether they lead to the runtime.
func (t *thread) scramble(by value, args ...value) (holdsComm bool) {
	var written []*object
	w := walker{t: t, limit: maxWalked, enter: func(o *object) { written = append(written, o) }}
	w.visit = func(v value) {
		switch p := v.p.(type) {
		case *comm, *env, *request:
			holdsComm = true
		case *channel:
			t.unsynced, p.shared = true, true
		}
	}
	for _, v := range args {
		if v = v.unboxed(); v.kind != kFunc {
			w.walk(v)
		}
	}
	for _, o := range written {
		o.unordered = nil
		t.set(o, mapParts(o.val, func(v value) value {
			if v.refers() {
				return v
			}
			return derive(saltBlur, v, by).with(murky | summary)
		}))
	}
	return holdsComm
}

// unknownResults returns results that depend on sum. If mixed, a struct among them
// may have uniform fields although sum differs between ranks.
func (t *thread) unknownResults(c *invocation, sum value, mixed bool) value {
	return c.shape(func(letter byte, i int) value {
		v := derive(uint64(i), sum)
		if letter == code.ResultOther || letter == code.ResultRequest {
			v = derive(t.frame.moment(), v) // two calls give two objects
			if mixed && v.why != nil {
				v.marks |= murky
			}
		}
		return v
	})
}

// mayCall accounts for the function values among the arguments of a call whose
// code replay can't see, which may call them any number of times.
func (t *thread) mayCall(args []value, by value) {
	for _, v := range args {
		if !t.summarizeCalls(v.unboxed(), by) {
			t.goBlind()
		}
	}
}

// summarizeCalls accounts for any number of calls of a function, with arguments that
// depend on by. It reports false, and does nothing, if the function has an effect.
func (t *thread) summarizeCalls(v, by value) bool {
	fn, ok := v.p.(*closure)
	if !ok || t.resolve(fn.target).fn == nil || t.halt != running {
		return true
	}
	params := make([]value, fn.fn.Params)
	for i := range params {
		params[i] = derive(uint64(i), by)
	}
	if by.why != nil {
		by.marks |= murky // the function may use only the uniform parts
	}
	start, underIf := t.checkpoint(), t.underIf
	t.speculating, t.underIf = t.speculating+1, true
	t.callback(v, "", params...)
	t.speculating, t.underIf = t.speculating-1, underIf
	quiet := t.halt != interrupted
	switch t.halt {
	case running:
		t.generalize(start, func(old, now value) value { return t.blur(old, now, by) })
	case dead, interrupted:
		t.rollBack(start)
		t.halt = running
	}
	return quiet
}
