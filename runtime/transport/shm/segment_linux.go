package shm

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/seccomp"
	"golang.org/x/sys/unix"
)

// maxRanks is the most ranks that one host may have.
const maxRanks = 4096

// A slot is where a rank shows its state to the host's others.
type slot struct {
	armed     atomic.Bool   // it wants to be woken
	bell      atomic.Uint32 // the futex that wakes it
	newcomers atomic.Uint32 // changes when senders does
	closed    atomic.Bool   // it has closed gracefully
	epoch     atomic.Uint64 // the regions of earlier ones are revoked
	lifeline  descriptor
	arena     descriptor // of the file behind mpi.Alloc; set before a region names it
	_         [cellSize - 24 - 2*unsafe.Sizeof(descriptor{})]byte

	senders [maxRanks / 32]atomic.Uint32 // a bit for each rank that has sent to it
}

const slotSize = int(unsafe.Sizeof(slot{}))

// A segment is the memory that a host's ranks share: their slots, and then their rings.
// Ranks are counted here from 0 within the host.
type segment struct {
	memory []byte
	ranks  int
	shape  ringShape
}

// The bounds of a ring's data, and what a rank's incoming rings aim to hold together.
const (
	minData   = 4 * maxPayload
	maxData   = 256 << 10
	totalData = 2 << 20
)

func newSegment(ranks int) (segment, error) {
	data := min(max(totalData>>bits.Len(uint(ranks-1)), minData), maxData)
	s := segment{ranks: ranks, shape: ringShape{cells: data / 8 / cellSize, data: data}}
	if ranks > maxRanks || ranks*ranks > math.MaxInt/2/s.shape.size() {
		return s, fmt.Errorf("%d ranks are too many for one host", ranks)
	}
	return s, nil
}

func (s *segment) size() int { return s.ranks*slotSize + s.ranks*s.ranks*s.shape.size() }

func (s *segment) slot(rank int) *slot { return (*slot)(unsafe.Pointer(&s.memory[rank*slotSize])) }

func (s *segment) ring(from, to int) ring {
	return s.shape.at(s.memory[s.ranks*slotSize+(to*s.ranks+from)*s.shape.size():])
}

// create returns a file for the segment, all of it a hole.
func (s *segment) create() (fd int, err error) {
	if seccomp.Fatal(unix.SYS_MEMFD_CREATE) {
		return -1, errors.New("a seccomp filter forbids memfd_create")
	}
	if fd, err = unix.MemfdCreate("mpivet-shm", unix.MFD_CLOEXEC); err != nil {
		return -1, fmt.Errorf("memfd_create: %w", err)
	}
	if err = unix.Ftruncate(fd, int64(s.size())); err != nil {
		unix.Close(fd)
		return -1, fmt.Errorf("making a file of %d bytes: %w", s.size(), err)
	}
	return fd, nil
}

func (s *segment) attach(fd int) (err error) {
	if s.memory, err = unix.Mmap(fd, 0, s.size(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED); err != nil {
		return fmt.Errorf("mapping %d bytes: %w", s.size(), err)
	}
	// A core dump would fill in every hole.
	unix.Madvise(s.memory, unix.MADV_DONTDUMP)
	return nil
}
