// Package arena is the allocator behind mpi.Alloc.
//
// Memory comes in segments that are mapped once and never unmapped, so that a stale slice can't
// fault and an address can always be traced to its block. A segment holds blocks of one size, a
// power of two; pages that are not touched cost nothing, and those of a freed block go back to
// the system. On Linux segments lie in one anonymous file, if they may, which other ranks can map.
package arena

import (
	"errors"
	"fmt"
	"math/bits"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	minShift     = 6 // blocks share no cache line
	maxShift     = min(46, bits.UintSize-2)
	minSegment   = 1 << 20
	releaseShift = 16 // smaller blocks are cleared and keep their pages
)

// A Segment is one mapping.
type Segment struct {
	Memory []byte
	// File is the descriptor of the file behind the memory, or -1, and Offset the place in it.
	File   int
	Offset int64

	start  uintptr
	shift  int
	blocks []Block
}

// A Block is one allocation.
type Block struct {
	state atomic.Int64 // 0 if free, otherwise 1 more than the number of pins
	user  atomic.Value // of the latest pin
}

type place struct {
	segment *Segment
	index   int
}

var (
	segments atomic.Pointer[[]*Segment] // by address; replaced, never changed

	mu   sync.Mutex
	free [maxShift + 1][]place // reused oldest first, so that a second Free is seldom missed
	size [maxShift + 1]int     // the bytes mapped for each size of block
)

func address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

func (p place) memory() []byte {
	rest := p.segment.Memory[p.index<<p.segment.shift:]
	return rest[:min(len(rest), 1<<p.segment.shift)]
}

// Alloc returns n zero bytes, where n is above 0.
func Alloc(n int) ([]byte, error) {
	shift := max(bits.Len(uint(n-1)), minShift)
	if shift > maxShift {
		return nil, fmt.Errorf("%d bytes are more than the address space holds", n)
	}
	mu.Lock()
	defer mu.Unlock()
	i := slices.IndexFunc(free[shift], func(p place) bool { return len(p.memory()) >= n })
	if i < 0 {
		i = len(free[shift])
		if err := grow(shift, n); err != nil {
			return nil, fmt.Errorf("mapping %d bytes: %w", n, err)
		}
	}
	p := free[shift][i]
	free[shift][i] = free[shift][0]
	free[shift] = free[shift][1:]
	p.segment.blocks[p.index].state.Store(1)
	return p.memory()[:n:n], nil
}

// grow adds a segment with room for n bytes. Segments grow with use, which keeps their number
// small. Where memory is too short for that, one holds a single block that is cut to size.
func grow(shift, n int) error {
	roundUp := func(n int) int { return (n + minSegment - 1) / minSegment * minSegment }
	blocks := max(minSegment, 1<<shift, size[shift]/2) >> shift
	s, err := mapSegment(roundUp(blocks << shift))
	if err != nil {
		s, err = mapSegment(roundUp(n))
	}
	if err != nil {
		return err
	}
	size[shift] += len(s.Memory)
	s.start, s.shift, s.blocks = address(s.Memory), shift, make([]Block, max(len(s.Memory)>>shift, 1))
	for i := range s.blocks {
		free[shift] = append(free[shift], place{s, i})
	}
	var all []*Segment
	if old := segments.Load(); old != nil {
		all = slices.Clone(*old)
	}
	all = slices.Insert(all, after(all, s.start), s)
	segments.Store(&all)
	return nil
}

// after returns the index of the first segment that starts beyond addr.
func after(all []*Segment, addr uintptr) int {
	low, high := 0, len(all)
	for low < high {
		if mid := (low + high) / 2; all[mid].start <= addr {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low
}

// Used reports whether anything was ever allocated.
func Used() bool { return segments.Load() != nil }

// SegmentAt returns the segment that holds an address, or nil.
func SegmentAt(addr uintptr) *Segment {
	all := segments.Load()
	if all == nil {
		return nil
	}
	if i := after(*all, addr) - 1; i >= 0 && addr-(*all)[i].start < uintptr(len((*all)[i].Memory)) {
		return (*all)[i]
	}
	return nil
}

// Find returns the block, allocated or free, that holds an address, or nil.
func Find(addr uintptr) *Block {
	s := SegmentAt(addr)
	if s == nil {
		return nil
	}
	return &s.blocks[(addr-s.start)>>s.shift]
}

// Pin keeps the block from being freed until Unpin, or reports false if it is free.
// All users must be pointers of one type.
func (b *Block) Pin(user any) bool {
	for {
		state := b.state.Load()
		if state == 0 {
			return false
		}
		if b.user.Load() != user {
			b.user.Store(user)
		}
		if b.state.CompareAndSwap(state, state+1) {
			return true
		}
	}
}

// Unpin undoes a Pin.
func (b *Block) Unpin() { b.state.Add(-1) }

// A PinnedError says that a block can't be freed because it is in use.
type PinnedError struct {
	Memory []byte // the whole block
	User   any    // of its latest pin
}

func (*PinnedError) Error() string { return "the memory is still in flight" }

// Free releases the block that starts at an address.
func Free(addr uintptr) error {
	s := SegmentAt(addr)
	if s == nil {
		return errors.New("the memory did not come from mpi.Alloc")
	}
	p := place{s, int((addr - s.start) >> s.shift)}
	b, memory := &s.blocks[p.index], p.memory()
	switch {
	case address(memory) != addr:
		return errors.New("the slice does not start where mpi.Alloc's did")
	case b.state.CompareAndSwap(1, 0):
	case b.state.Load() == 0:
		return errors.New("the memory was already freed")
	default:
		return &PinnedError{memory, b.user.Load()}
	}
	if s.shift < releaseShift || len(memory) < os.Getpagesize() || s.release(memory) != nil {
		clear(memory)
	}
	mu.Lock()
	defer mu.Unlock()
	free[s.shift] = append(free[s.shift], p)
	return nil
}
