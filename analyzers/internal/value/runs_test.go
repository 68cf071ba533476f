package value

import (
	"math/rand/v2"
	"testing"
)

func TestRunsOverlapAsTheirElementsDo(t *testing.T) {
	const size = 40
	array := &Object{Length: Int(size)}
	array.Self.Obj = array
	whole := &Slice{Array: &array.Self, Length: Int(size), Capacity: Int(size)}
	random := rand.New(rand.NewPCG(1, 2))
	region := func() (r Region, elements uint64) {
		first, length, stride := random.Int64N(12), 1+random.Int64N(3), 1+random.Int64N(8)
		runs := &Runs{Length: length}
		for i := range 1 + random.Int64N(4) {
			runs.Starts, elements = append(runs.Starts, i*stride), elements|(1<<length-1)<<(first+i*stride)
		}
		r.Span = whole.Window(Int(first), Int(first+runs.Starts[len(runs.Starts)-1]+length))
		switch {
		case len(runs.Starts) > 1:
			r.Runs = runs
		case length == 1:
			r = Region{At: whole.At(Int(first))}
		}
		return r, elements
	}
	for range 5000 {
		a, x := region()
		b, y := region()
		if got := a.Overlaps(b); got != (x&y != 0) {
			t.Fatalf("%040b and\n%040b: overlap is %v", x, y, got)
		}
	}
}
