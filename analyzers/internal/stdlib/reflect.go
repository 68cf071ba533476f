package stdlib

import (
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// noteReflection follows settings that are filled in by their struct tags. Replay does not know which
// field a reflect.Value is, so to set any is to set all of the struct that was last reflected on.
func noteReflection(t *interp.Thread, c *interp.Invocation) {
	switch {
	case c.Short == "ValueOf":
		if r, ok := c.Args[0].Unboxed().P.(*value.Ref); ok {
			t.Reflected = r
		}
	case t.Reflected != nil && (strings.HasPrefix(c.Short, "Value.Set") || c.Short == "Value.Addr"):
		fresh := value.Unknown(t.Reflected.Hash()).With(value.Input)
		if v := t.Digest(0, c.Args[1:]...); v.Why != nil && !v.Is(value.Input) || v.Is(value.Murky) {
			fresh = t.MurkyValue()
		}
		overwrite(t, t.Reflected.Value(), fresh, false)
	}
}
