package window

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/op"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

// A method is one of the calls that access a window.
type method uint8

const (
	methodPut method = iota
	methodGet
	methodAccumulate
	methodGetAccumulate
	methodFetchAndOp
	methodCompareAndSwap
)

var methodNames = [...]string{"Window.Put", "Window.Get", "Window.Accumulate", "Window.GetAccumulate", "Window.FetchAndOp", "Window.CompareAndSwap"}

// blocks reports whether the access is complete when its call returns.
func (m method) blocks() bool { return m >= methodFetchAndOp }

// An action is what is done to a region.
type action uint8

const (
	actPut action = iota
	actGet
	actUpdate
	actFetch // an update that gives the values that it found
	actSwap
	actFlush
	actLock
	actRLock
	actInsist
	actUnlock
	// These go from a target to an origin.
	actReply
	actRace
	actGranted
	actHolders
)

// A request is an action on some elements.
type request struct {
	action    action
	code      opcode
	method    method
	offset, n int
	src, dst  []byte
}

// widths returns how many values an action takes and gives for each element.
func (r *request) widths() (src, dst int) {
	if src = 1; r.action == actSwap {
		src = 2
	} else if r.action == actGet || r.action == actFetch && r.code == opNoOp {
		src = 0
	}
	if r.action != actPut && r.action != actUpdate {
		dst = 1
	}
	return src, dst
}

// apply carries a request out.
func (w *Window) apply(r *request, on *region) error {
	memory := on.data[r.offset*w.size:][:r.n*w.size]
	if r.action >= actUpdate && !w.word {
		if err := on.wide.take(w.engine); err != nil {
			return err
		}
		defer on.wide.drop()
	}
	switch r.action {
	case actPut:
		move(memory, r.src)
	case actGet:
		move(r.dst, memory)
	case actSwap:
		w.swap(memory, r.src, r.dst)
	default:
		w.update(memory, r.code, r.src, r.dst)
	}
	return nil
}

// move is copy for slices of one length.
func move(dst, src []byte) {
	if len(src) <= movePiece {
		copy(dst, src)
	} else {
		moveLong(dst, src)
	}
}

// Go copies a megabyte or more past the caches, which takes up to three times
// as long while the data would fit them. Shorter pieces keep it from doing so.
const movePiece, maxCached = 256 << 10, 8 << 20

func moveLong(dst, src []byte) {
	if len(src) > maxCached || runs.Meet(dst, src) {
		copy(dst, src)
		return
	}
	for piece := range slices.Chunk(src, movePiece) {
		dst = dst[runs.Overwrite(dst, piece):]
	}
}

// reach returns the memory of n elements if the call may work on it with no more ado.
func (w *Window) reach(target, offset, n int) (memory []byte, ok bool) {
	if w == nil || uint(target) >= uint(len(w.targets)) {
		return nil, false
	}
	t := &w.targets[target]
	if t.pass.Load() == noPass || offset < 0 || offset > t.length-n {
		return nil, false
	}
	return t.region.data[offset*w.size:][:n*w.size], true
}

// Put is mpi.Window.Put.
func (w *Window) Put(src []byte, n, target, offset int) error {
	if memory, ok := w.reach(target, offset, n); ok {
		move(memory, src)
		return nil
	}
	return w.access(&request{action: actPut, method: methodPut, offset: offset, n: n, src: src}, target, nil)
}

// Get is mpi.Window.Get.
func (w *Window) Get(dst []byte, n, target, offset int) error {
	if memory, ok := w.reach(target, offset, n); ok {
		move(dst, memory)
		return nil
	}
	return w.access(&request{action: actGet, method: methodGet, offset: offset, n: n, dst: dst}, target, nil)
}

// Accumulate is mpi.Window.Accumulate.
func (w *Window) Accumulate(src []byte, n int, o *op.Op, target, offset int) error {
	if memory, ok := w.reach(target, offset, n); ok && w.word {
		if code, ok := w.code(o); ok && code != opNoOp {
			w.update(memory, code, src, nil)
			return nil
		}
	}
	if o == op.NoOp {
		return w.refuse(methodAccumulate, fmt.Errorf("%w: NoOp would accumulate nothing; it is for GetAccumulate and FetchAndOp", errs.ErrArgument))
	}
	return w.access(&request{action: actUpdate, method: methodAccumulate, offset: offset, n: n, src: src}, target, o)
}

// GetAccumulate is mpi.Window.GetAccumulate, where src has given elements and old has n.
func (w *Window) GetAccumulate(src, old []byte, given, n int, o *op.Op, target, offset int) error {
	switch {
	case o == op.NoOp:
		src = nil
	case given != n:
		return w.refuse(methodGetAccumulate, fmt.Errorf("%w: src has %d elements, but old has %d", errs.ErrArgument, given, n))
	case runs.Meet(src, old):
		return w.refuse(methodGetAccumulate, fmt.Errorf("%w: src and old overlap", errs.ErrBuffer))
	}
	return w.access(&request{action: actFetch, method: methodGetAccumulate, offset: offset, n: n, src: src, dst: old}, target, o)
}

// FetchAndOp is mpi.Window.FetchAndOp. Neither slice escapes.
func (w *Window) FetchAndOp(v, found []byte, o *op.Op, target, offset int) error {
	if memory, ok := w.reach(target, offset, 1); ok && w.word {
		if code, ok := w.code(o); ok {
			operand := w.decode(v)
			old := w.updateWord(unsafe.Pointer(&memory[0]), code, operand)
			if w.encode(found, old); code == opNoOp || operand == 0 || operand == old && code != opSum {
				return w.polled(methodFetchAndOp)
			}
			return nil
		}
	}
	r := &request{action: actFetch, method: methodFetchAndOp, offset: offset, n: 1, dst: make([]byte, len(found))}
	if o != op.NoOp {
		r.src = append(r.src, v...)
	}
	return w.fetch(r, found, target, o)
}

// CompareAndSwap is mpi.Window.CompareAndSwap, for a pair of its old and new. Neither slice escapes.
func (w *Window) CompareAndSwap(pair, found []byte, target, offset int) error {
	if memory, ok := w.reach(target, offset, 1); ok && w.word {
		w.swap(memory, pair, found)
		if w.decode(found) != w.decode(pair) {
			return w.polled(methodCompareAndSwap)
		}
		return nil
	}
	r := &request{action: actSwap, method: methodCompareAndSwap, offset: offset, n: 1, dst: make([]byte, len(found))}
	r.src = append(r.src, pair...)
	return w.fetch(r, found, target, nil)
}

func (w *Window) fetch(r *request, found []byte, target int, o *op.Op) error {
	err := w.access(r, target, o)
	if err == nil {
		copy(found, r.dst)
	}
	return err
}

// pollsPerRest is how many atomics that change nothing a rank makes for each rest, on average.
// Chance decides, since a counter that goroutines share would cost as much as the atomic.
const pollsPerRest = 512

// polled follows an atomic that has changed nothing. It may be one of a loop that waits
// for another rank, which may need this core, or be dead.
func (w *Window) polled(m method) error {
	if rand.Uint32()%pollsPerRest != 0 {
		return nil
	}
	w.engine.Idle()
	if err := w.interruption(); err != nil {
		return w.refuse(m, err)
	}
	return nil
}

// interruption returns the error of the job or of the window's context.
func (w *Window) interruption() error {
	if ctx := w.comm.Context(); ctx != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return w.engine.Err()
}

func (w *Window) refuse(m method, err error) error {
	call := w.enter(methodNames[m])
	return call.Exit(err)
}

// access is an access with all its checks. o is that of an update or a fetch.
func (w *Window) access(r *request, target int, o *op.Op) error {
	call := w.enter(methodNames[r.method])
	return call.Exit(w.perform(&call, r, target, o))
}

func (w *Window) perform(call *comm.Call, r *request, rank int, o *op.Op) (err error) {
	var users op.Kernel
	if w.exists() && (r.action == actUpdate || r.action == actFetch) {
		var builtin bool
		if r.code, builtin = w.code(o); !builtin {
			if users, err = w.bindUsers(o); err != nil {
				return err
			}
		}
	}
	t, loan, err := w.begin(call, r, rank)
	if t == nil || r.n*w.size == 0 {
		return err
	}
	if from, to := w.engine.Job().Rank(), t.peer; r.action == actGet {
		call.Accessed(to, from, r.n*w.size)
	} else {
		call.Accessed(from, to, r.n*w.size)
	}
	if users != nil {
		err = w.updateByOrigin(call, t, r, users)
	} else {
		err = w.transfer(call, t, r, r.method.blocks())
	}
	if loan != nil {
		w.keep(t, loan, err)
	}
	return err
}

// begin admits an access, and borrows its buffers. It returns no target if there is nothing to do.
func (w *Window) begin(call *comm.Call, r *request, rank int) (*target, *loan, error) {
	l, err := w.lock()
	if err != nil {
		return nil, nil, err
	}
	defer l.Unlock()
	t, err := w.target(rank)
	if t == nil {
		return nil, nil, err
	}
	if r.offset < 0 || r.offset > t.length-r.n {
		return nil, nil, fmt.Errorf("%w: %s outside target %d's part of the window, which has %d", errs.ErrArgument, span(r.offset, r.n), rank, t.length)
	}
	if err := w.inEpoch(t); err != nil {
		return nil, nil, err
	}
	var borrowed *loan
	if !t.direct && !r.method.blocks() && r.n*w.size > 0 {
		if borrowed, err = w.borrow(l, call, t, r); err != nil {
			return nil, nil, err
		}
	}
	w.noteAccess(call, t, r.method.blocks())
	return t, borrowed, nil
}

func span(offset, n int) string {
	if n <= 1 {
		return fmt.Sprintf("element %d lies", offset)
	}
	return fmt.Sprintf("the %d elements from offset %d reach", n, offset)
}

// transfer has a request carried out, and if wait is set returns only once it has been.
func (w *Window) transfer(call *comm.Call, t *target, r *request, wait bool) error {
	if !t.direct {
		return w.send(call, t, r, wait)
	}
	if err := w.apply(r, t.region); err != nil || !r.method.blocks() || rand.Uint32()%pollsPerRest != 0 {
		return err
	}
	w.engine.Idle()
	return w.interruption()
}

// updateByOrigin applies a user's operation, which only this process can call: it reads
// the elements, combines them, and swaps in the results where nothing has changed meanwhile.
func (w *Window) updateByOrigin(call *comm.Call, t *target, r *request, kernel op.Kernel) error {
	seen := make([]byte, r.n*w.size)
	err := w.transfer(call, t, &request{action: actFetch, code: opNoOp, method: r.method, offset: r.offset, n: r.n, dst: seen}, true)
	var attempt func(first, n int)
	attempt = func(first, n int) {
		old := seen[first*w.size:][:n*w.size]
		next, pairs := slices.Clone(old), make([]byte, 0, 2*len(old))
		kernel(next, next, r.src[first*w.size:][:len(old)])
		for at := 0; at < len(old); at += w.size {
			pairs = append(append(pairs, old[at:at+w.size]...), next[at:at+w.size]...)
		}
		err = w.transfer(call, t, &request{action: actSwap, method: r.method, offset: r.offset + first, n: n, src: pairs, dst: old}, true)
		for i := 0; i < n && err == nil; i++ {
			if !w.equal(old[i*w.size:], pairs[2*i*w.size:]) {
				attempt(first+i, 1)
			}
		}
	}
	if err == nil {
		attempt(0, r.n)
	}
	if err == nil {
		copy(r.dst, seen)
	}
	return err
}
