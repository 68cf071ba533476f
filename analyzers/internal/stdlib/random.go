package stdlib

import (
	"math"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// random says what is known of a random number: its range, and that it depends on nothing else.
func random(t *interp.Thread, c *interp.Invocation, v value.Value) value.Value {
	switch {
	case c.Short == "Float64" || c.Short == "Float32":
		t.FactAbout(v.With(value.Natural)).High = int64(math.Float64bits(1)) - 1
	case strings.HasSuffix(strings.ToUpper(c.Short), "N") && len(c.Args) == 1 && c.Args[0].Kind == value.KindInt:
		t.FactAbout(v.With(value.Natural)).High = max(0, c.Args[0].N-1)
	default:
		return v
	}
	return v.With(value.Input | value.Natural)
}

// draw returns a number from a seeded generator, whose state is known by its identity. Any sequence
// is as good as the true one, so long as generators in the same state give the same.
// With numbers for data, the lists and peers that a program makes of it can be followed.
func draw(t *interp.Thread, c *interp.Invocation, method string, state value.Value) (value.Value, bool) {
	if !strings.HasPrefix(c.Pkg, "math/rand") || !strings.HasPrefix(c.Short, "Rand.") || state.Is(value.Murky|value.Summary) || !t.Draws() {
		return value.Value{}, false
	}
	bits := ident.Mix(t.Seed(state), 1) >> 11
	unit := float64(bits) / (1 << 53)
	switch method {
	case "Float64", "Float32":
		return value.Float(float64(float32(unit * 0.999))).From(state), true
	case "NormFloat64":
		return value.Float(4*unit - 2).From(state), true
	case "Intn", "IntN", "Int31n", "Int32N", "Int63n", "Int64N", "UintN", "Uint32N", "Uint64N":
		if n := t.Number(c.Args[1]); n.Kind == value.KindInt && n.N > 0 {
			return value.Int(int64(bits) % n.N).From(state).From(n), true
		}
	}
	return value.Value{}, false
}
