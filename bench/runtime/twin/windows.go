package main

import (
	"unsafe"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func (b *bench) windows() {
	w, err := mpi.NewWindow[int64](b.world, maxBytes/8)
	check(err)
	out, other := unsafe.Slice((*int64)(unsafe.Pointer(&b.out[0])), maxBytes/8), 1-b.world.Rank()
	put := func(bytes int) {
		check(w.Put(out[:bytes/8], other, 0))
		check(w.Flush(other))
	}
	check(w.LockAll())
	b.row("put", put, 8, 1)
	b.row("put", put, 1<<20, 1)
	b.row("fetchadd", func(int) {
		_, err := w.FetchAndOp(out[0], mpi.Sum, other, 0)
		check(err)
		check(w.Flush(other))
	}, 8, 1)
	check(w.UnlockAll())
	check(w.Fence())
	b.row("putfence", func(bytes int) {
		check(w.Put(out[:bytes/8], other, 0))
		check(w.Fence())
	}, 8, 1)
	check(w.Free())
}
