//go:build !race

package sample

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A job of one rank outside strict mode can send to itself, with no other goroutine to allocate.
func TestFlatCallsAllocateNothing(t *testing.T) {
	t.Setenv("MPIVET_STRICT", "0")
	env := must(mpi.Init())
	v, b := must(NewValues(env.World())), must(NewBuffers(env.World()))
	buf, cells := make([]float64, 16), make([]Cell, 2)
	for name, call := range map[string]func(){
		"a value": func() {
			var got Cell
			ok(v.SendMessage(cell(1), 0))
			must(v.RecvMessageInto(&got, 0))
			must(v.SendrecvKeyedInto(cell(1), 0, 1000, &got, 0, 1000))
		},
		"a slice": func() {
			ok(b.SendMessage(buf[:8], 0))
			must(b.RecvMessageInto(buf[8:], 0))
		},
		"collectives": func() {
			ok(v.BarrierStep())
			must(v.BcastBcast(cell(1), 0))
			must(v.AllreduceAllreduce(vec(1)))
			ok(v.GatherGatherInto(cell(1), cells[:1], 0))
			ok(v.AlltoallAlltoallInto(cells[:1], cells[1:]))
		},
	} {
		if allocs := testing.AllocsPerRun(100, call); allocs != 0 {
			t.Errorf("%s: %v allocations", name, allocs)
		}
	}
	ok(env.Finalize())
}
