package site

import (
	"hash/fnv"
	"slices"
	"strings"
	"unique"
)

// A Call is a call of the runtime by the user's program.
type Call struct {
	Name    string
	Wrapper Wrapper          // that made the call for the user, if any
	Site    Site             // zero until it is needed
	callers [maxCallers]Site // the calls that led to Site, innermost first
}

// maxCallers is how many of the calls that led to a site are shown. A function of
// the user's own that wraps a call is seldom where the mistake is.
const maxCallers = 2

// Locate finds the call's site if that is not yet known. Only the goroutine
// that made the call can, while it is in the call.
func (c *Call) Locate() {
	if c.Site == 0 {
		c.Site = capture(c.Wrapper != Wrapper{}, &c.callers)
	}
}

// Place returns the site with its callers, as "sum.go:12 (called from main.go:31)".
func (c Call) Place() string {
	frames := c.Site.frames()
	for _, s := range c.callers {
		more := s.frames()
		if len(more) == 0 {
			break
		}
		frames = append(frames, more...)
	}
	var callers []string
	for i := 1; i < len(frames) && i <= maxCallers && !onlyCallsBack(frames[i].Function); i++ {
		callers = append(callers, format(frames[i]))
	}
	if callers == nil {
		return c.Site.String()
	}
	return c.Site.String() + " (called from " + strings.Join(callers, ", ") + ")"
}

// onlyCallsBack reports whether a function is a library's that runs the user's.
func onlyCallsBack(function string) bool {
	pkg, _, _ := strings.Cut(function, ".")
	return slices.Contains([]string{"testing", "sync", "iter", "slices", "maps", "reflect"}, pkg) ||
		strings.HasPrefix(function, "golang.org/x/sync/")
}

// Title returns the method that the user called, as "Recv" or "Halo.RecvFace".
func (c Call) Title() string {
	if !c.Wrapper.Exists() {
		return c.Name
	}
	w := c.Wrapper.handle.Value()
	if w.function != "" {
		return w.function
	}
	return w.scope + "." + c.Name + w.field
}

// String returns the call as "Recv at main.go:31".
func (c Call) String() string { return c.Title() + " at " + c.Place() }

// A Wrapper is code between the user and the runtime, such as a generated scope's.
// Equal wrappers compare equal. The zero Wrapper is none.
type Wrapper struct{ handle unique.Handle[names] }

type names struct {
	scope, field string
	function     string // stands for any call that it makes
	hash         uint64
	typ, fields  string // for reports; see [Wrapper.Carrying] and [Wrapper.Tagging]
	keyed        bool
}

// Named returns the wrapper that mpi.Comm.Named describes as "Scope", "Scope.Field" or "Function()".
func Named(name string) Wrapper {
	if name == "" {
		return Wrapper{}
	}
	h := fnv.New64a()
	h.Write([]byte(name))
	w := names{hash: h.Sum64()}
	if function, whole := strings.CutSuffix(name, "()"); whole {
		w.function = function
	} else {
		w.scope, w.field, _ = strings.Cut(name, ".")
	}
	return Wrapper{unique.Make(w)}
}

// Exists reports whether w is a wrapper at all.
func (w Wrapper) Exists() bool { return w != Wrapper{} }

func (w Wrapper) value() names {
	if !w.Exists() {
		return names{}
	}
	return w.handle.Value()
}

// Scope returns the name of the scope whose call w passes on, or "".
func (w Wrapper) Scope() string { return w.value().scope }

// Field returns the name of the scope's field whose call w passes on, or "".
func (w Wrapper) Field() string { return w.value().field }

// Hash returns a number that is equal for the same wrapper on every rank.
func (w Wrapper) Hash() uint64 { return w.value().hash }
