// A hash table whose owner and slot come from the key.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

const slots = 32

type entry struct{ Key, Value int64 }

type table struct {
	w    *mpi.Window[entry]
	size int
}

func (t *table) place(key int64) (owner, slot int) {
	h := uint64(key) * 0x9e3779b97f4a7c15 >> 40
	return int(h) % t.size, int(h) / t.size % slots
}

func (t *table) insert(key, value int64) bool {
	owner, slot := t.place(key)
	check(t.w.Lock(owner))
	found := make([]entry, 1)
	check(t.w.Get(found, owner, slot)) // BUG: window
	free := found[0].Key == 0          // BUG: window
	if free {
		check(t.w.Put([]entry{{key, value}}, owner, slot)) // BUG: window
	}
	check(t.w.Unlock(owner))
	return free
}

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[entry](world, slots)
	check(err)
	t := &table{w, world.Size()}
	for range 10 {
		t.insert(rand.Int64N(1000)+1, 1)
	}
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
