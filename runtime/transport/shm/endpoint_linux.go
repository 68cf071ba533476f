package shm

import (
	"context"
	"encoding/binary"
	"io"
	"math/bits"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/seccomp"
	"github.com/mpivet/mpivet/runtime/transport"
	"golang.org/x/sys/unix"
)

// The keys under which ranks publish descriptors.
const (
	segmentKey  = "shm.segment"
	lifelineKey = "shm.lifeline"
)

// An endpoint is one rank's transport.
type endpoint struct {
	job    transport.Job
	wake   func()
	local  []int // the host's ranks
	lowest int   // the first of them
	index  int   // this rank's place among them
	denied bool  // the kernel will not copy between processes, as under Yama or seccomp

	segment  segment
	file     int       // the segment's, on the rank that made it; otherwise -1
	offer    io.Closer // of that file, in a user namespace
	lifeline descriptor
	own      *slot

	peers     []*peer // by rank, from the host's lowest; nil until first used
	senders   []*peer // the peers whose rings are polled
	newcomers uint32  // the slot's, when senders was brought up to date
	refused   []*peer // includes the peers that are full
	someEnded atomic.Bool
	fence     atomic.Uint32 // only ever added to

	closing  atomic.Bool
	listener sync.WaitGroup
}

type peer struct {
	rank    int
	slot    *slot
	in, out ring

	introduced bool // it polls this rank's ring
	polled     bool // it is in endpoint.senders
	full       bool // the last Send to it was refused
	refused    bool // it is in endpoint.refused
	reported   bool // its end has been dealt with
	ended      atomic.Bool
	lifeline   io.ReadCloser // nil if it could not be opened
	arena      []byte
}

func open(_ context.Context, cfg transport.Config) (_ transport.Transport, err error) {
	local := cfg.Job.LocalRanks()
	e := &endpoint{
		job: cfg.Job, wake: cfg.Wake, local: local, lowest: local[0], index: slices.Index(local, cfg.Job.Rank()), file: -1,
		peers:  make([]*peer, local[len(local)-1]-local[0]+1),
		denied: seccomp.Fatal(unix.SYS_PROCESS_VM_READV) || seccomp.Fatal(unix.SYS_PROCESS_VM_WRITEV),
	}
	if e.segment, err = newSegment(len(local)); err != nil {
		return nil, err
	}
	if e.lifeline, err = newLifeline(); err != nil {
		return nil, err
	}
	if err = e.publish(); err != nil {
		e.Close(true)
		return nil, err
	}
	return e, nil
}

// publish makes the segment if this is the host's lowest rank. Each rank also publishes its
// lifeline, for the neighbour that begins to watch it before the slots are known to be filled.
func (e *endpoint) publish() (err error) {
	if err := e.put(lifelineKey, e.lifeline); err != nil || e.index > 0 {
		return err
	}
	if e.file, err = e.segment.create(); err != nil {
		return err
	}
	d, err := describe(e.file)
	if err != nil {
		return err
	}
	if inUserNamespace() {
		if e.offer, err = d.offer(ticket(e.job.Secret())); err != nil {
			return err
		}
	}
	return e.put(segmentKey, d)
}

func (e *endpoint) put(key string, d descriptor) error {
	value, err := binary.Append(nil, binary.NativeEndian, d)
	if err != nil {
		return err
	}
	return e.job.Put(key, value)
}

func (e *endpoint) get(rank int, key string) (d descriptor, err error) {
	value, err := e.job.Get(rank, key)
	if err == nil {
		_, err = binary.Decode(value, binary.NativeEndian, &d)
	}
	return d, err
}

func (e *endpoint) Connect(ctx context.Context) error {
	d, err := e.get(e.lowest, segmentKey)
	if err != nil {
		return err
	}
	file, err := d.open(os.O_RDWR)
	if err != nil && inUserNamespace() {
		file, err = d.fetch(ctx, ticket(e.job.Secret()))
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if err := e.segment.attach(int(file.Fd())); err != nil {
		return err
	}
	e.own = e.segment.slot(e.index)
	e.own.lifeline = e.lifeline
	e.listener.Add(1)
	go e.answerBell()
	return e.watchNeighbour()
}

// watchNeighbour makes sure that every rank's end is noticed, even if it has talked with nobody.
func (e *endpoint) watchNeighbour() error {
	if len(e.local) == 1 {
		return nil
	}
	rank := e.local[(e.index+1)%len(e.local)]
	d, err := e.get(rank, lifelineKey)
	if err != nil {
		return err
	}
	// Where the neighbour's files are out of sight, its id may be refused or be another process's.
	e.denied = e.denied || d.check() != nil
	admitRanks(int(d.Process))
	return e.watch(e.newPeer(rank), d)
}

func (e *endpoint) peer(rank int) *peer {
	if p := e.peers[rank-e.lowest]; p != nil {
		return p
	}
	return e.meet(rank)
}

func (e *endpoint) meet(rank int) *peer {
	p := e.newPeer(rank)
	// Any other failure says nothing about the peer, whose neighbour still watches it.
	if err := e.watch(p, p.slot.lifeline); os.IsNotExist(err) {
		e.noteEnd(p)
	}
	return p
}

func (e *endpoint) newPeer(rank int) *peer {
	i, _ := slices.BinarySearch(e.local, rank)
	p := &peer{rank: rank, slot: e.segment.slot(i), in: e.segment.ring(i, e.index), out: e.segment.ring(e.index, i)}
	e.peers[rank-e.lowest] = p
	return p
}

func (*endpoint) Limits() transport.Limits {
	return transport.Limits{Payload: maxPayload, Eager: maxPayload}
}

func (e *endpoint) Send(rank int, h *transport.Header, payload []byte) bool {
	p := e.peer(rank)
	if !p.introduced {
		p.introduced = true
		p.slot.senders[e.index/32].Or(1 << (e.index % 32))
		p.slot.newcomers.Add(1)
	}
	if p.full = !p.out.write(h, payload); !p.full {
		p.slot.notify()
		return true
	}
	if p.gone() {
		return true
	}
	if !p.refused {
		p.refused, e.refused = true, append(e.refused, p)
	}
	return false
}

func (p *peer) gone() bool { return p.ended.Load() || p.slot.closed.Load() }

// Poll takes one frame from each peer. The next is seldom wanted yet, and would have to be copied aside.
func (e *endpoint) Poll(sink transport.Sink) (moved bool) {
	if e.own.newcomers.Load() != e.newcomers {
		e.findSenders()
	}
	for _, p := range e.senders {
		if p.in.pending() {
			p.deliver(sink)
			moved = true
		}
	}
	if e.someEnded.Load() {
		e.reportEnds(sink)
		return true
	}
	return moved
}

// deliver also fetches the start of the next frame, in case that is there already.
func (p *peer) deliver(sink transport.Sink) {
	r, c := &p.in, p.in.cell()
	payload, after := r.place(c, c.size())
	next := unsafe.Pointer(r.cellAt(after.frames))
	if len(payload) > inlineSize {
		preread(next, unsafe.Pointer(r.dataAt(after.bytes)))
	} else {
		preread(next, next)
	}
	sink.Frame(p.rank, &c.header, payload)
	if r.next = after; r.crossed() {
		p.release()
	}
}

func (p *peer) release() {
	if p.in.release() {
		p.slot.notify()
	}
}

func (e *endpoint) Peek(rank int) (*transport.Header, []byte) {
	if p := e.peers[rank-e.lowest]; p != nil && p.polled && p.in.pending() {
		c := p.in.cell()
		payload, after := p.in.place(c, c.size())
		p.in.after = after
		return &c.header, payload
	}
	return nil, nil
}

func (e *endpoint) Skip(rank int) {
	p := e.peers[rank-e.lowest]
	if p.in.next = p.in.after; p.in.crossed() {
		p.release()
	}
}

func (e *endpoint) findSenders() {
	e.newcomers = e.own.newcomers.Load()
	for word := range (len(e.local) + 31) / 32 {
		for set := e.own.senders[word].Load(); set != 0; set &= set - 1 {
			if p := e.peer(e.local[word*32+bits.TrailingZeros32(set)]); !p.polled {
				p.polled, e.senders = true, append(e.senders, p)
			}
		}
	}
}

func (e *endpoint) Arm() bool {
	e.own.armed.Store(true)
	busy := e.someEnded.Load() || e.own.newcomers.Load() != e.newcomers ||
		slices.ContainsFunc(e.senders, func(p *peer) bool { return p.in.pending() })
	e.refused = slices.DeleteFunc(e.refused, func(p *peer) bool {
		p.refused = p.full && p.awaitRoom()
		busy = busy || p.full && !p.refused
		return !p.refused
	})
	if busy {
		e.own.armed.Store(false)
	}
	return !busy
}

// awaitRoom asks to be woken when p's ring has room, or reports false if it may have.
func (p *peer) awaitRoom() bool {
	asked := p.out.wantsRoom.Swap(true)
	if p.out.refresh() || p.gone() {
		return false
	}
	if !asked {
		p.slot.ringBell() // a rank that computes polls only now and then
	}
	return true
}

func (e *endpoint) Close(graceful bool) error {
	if e.closing.Swap(true) {
		return nil
	}
	if e.own != nil {
		e.own.closed.Store(graceful)
		e.own.ringBell()
		e.listener.Wait()
	}
	for _, p := range e.peers {
		if p != nil {
			if p.lifeline != nil {
				p.lifeline.Close()
			}
			p.unmapArena()
		}
	}
	unix.Close(int(e.lifeline.FD))
	if e.offer != nil {
		e.offer.Close()
	}
	if e.file >= 0 {
		unix.Close(e.file)
	}
	if e.own == nil {
		return nil
	}
	return unix.Munmap(e.segment.memory)
}
