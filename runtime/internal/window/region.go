package window

import (
	"fmt"
	"math"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

const cacheLine = 64

// A region is one rank's part of a window, as some process has it mapped. It lies in
// one block of the arena: a header, a place in the lock for each rank, and the elements.
type region struct {
	*header
	lock  lockTable
	data  []byte
	block []byte
}

type header struct {
	arrivals atomic.Uint64 // see [meeting]
	_        [cacheLine - 8]byte

	token  uint64      // shows that the right memory was mapped
	lent   atomic.Bool // another rank has been given the elements as a slice
	wide   latch       // guards the atomics on elements that are too wide for the processor's
	counts lockCounts
}

func dataOffset(ranks int) int {
	n := int(unsafe.Sizeof(header{})) + ranks*int(unsafe.Sizeof(lockEntry{}))
	return (n + cacheLine - 1) &^ (cacheLine - 1)
}

func newRegion(ranks, n, size int) (*region, error) {
	if n < 0 || size > 0 && n > (math.MaxInt-dataOffset(ranks))/size {
		return nil, fmt.Errorf("%w: a window can't have %d elements", errs.ErrArgument, n)
	}
	block, err := arena.Alloc(dataOffset(ranks) + n*size)
	if err != nil {
		return nil, fmt.Errorf("%w: there is no memory for %d elements: %v", errs.ErrArgument, n, err)
	}
	return regionIn(block, ranks), nil
}

// openRegion maps another rank's region, or returns nil.
func openRegion(h arena.Handle, ranks int, token uint64) *region {
	if block := arena.Open(h); block != nil {
		if r := regionIn(block, ranks); r.token == token {
			return r
		}
	}
	return nil
}

func regionIn(block []byte, ranks int) *region {
	h := (*header)(unsafe.Pointer(&block[0]))
	entries := unsafe.Slice((*lockEntry)(unsafe.Pointer(&block[unsafe.Sizeof(*h)])), ranks)
	return &region{h, lockTable{&h.counts, entries}, block[dataOffset(ranks):], block}
}

// free releases this rank's own region. Memory that a request still has in flight stays allocated.
func (r *region) free() { _ = arena.Free(runs.Address(r.block)) }

// A latch is a mutex in shared memory, which is held for moments and never while waiting.
type latch struct{ held atomic.Bool }

// take takes the latch, unless the job fails first, as it does if the holder has died.
func (l *latch) take(e *engine.Engine) error {
	const spins, yields = 200, 300
	for try := 0; l.held.Load() || !l.held.CompareAndSwap(false, true); try++ {
		switch {
		case try < spins:
		case try < yields:
			runtime.Gosched()
		case e.Err() != nil:
			return e.Err()
		default:
			time.Sleep(50 * time.Microsecond)
		}
	}
	return nil
}

func (l *latch) drop() { l.held.Store(false) }
