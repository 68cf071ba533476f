package exchange

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/claim"
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// An offer is what one rank tells another of its plan.
type offer struct {
	Origin string // the call that makes the exchange
	Faulty bool   // the plan is wrong in itself, and says nothing
	sends  []side
}

// A side describes a transfer to its partner.
type side struct {
	Label  label
	Origin string
	Layout layout.ID
	Type   string
	Bytes  int
	Noun   string // what its tag is to the user, if anything
}

// A label is what transfers between two ranks pair up by.
type label struct {
	Wrapper uint64
	Tag     int
}

func (s side) String() string {
	text := fmt.Sprintf("%s (%d x %s", s.Origin, s.Layout.Count(s.Bytes), s.Type)
	if s.Noun != "" {
		text += fmt.Sprintf(", %s %d", s.Noun, s.Label.Tag)
	}
	return text + ")"
}

// A planner makes one rank's part of an exchange.
type planner struct {
	*Exchange
	sends, recvs map[int][]*Transfer // by peer
	origins      map[site.Call]string
}

// New is mpi.NewExchange.
func New(call *comm.Call, transfers []Transfer) (*Exchange, error) {
	context, err := call.NewContext("")
	if err != nil {
		return nil, err
	}
	c := call.Comm()
	x := &Exchange{comm: c, engine: c.Env().Engine(), context: context, origin: call.Origin(), byPeer: map[int]*link{}}
	p := planner{x, map[int][]*Transfer{}, map[int][]*Transfer{}, map[site.Call]string{}}
	fault := p.take(transfers)
	offers, err := p.trade(call, fault != nil)
	if err != nil {
		return nil, err
	}
	for peer := 0; peer < c.Size() && fault == nil; peer++ {
		fault = p.pair(peer, offers[peer])
	}
	// A peer may start as soon as it has heard that this rank has no fault.
	x.handle(x)
	if err := share(call, fault); err != nil {
		x.handle(nil)
		return nil, err
	}
	return x, nil
}

func (x *Exchange) handle(h engine.Handler) {
	l := x.engine.Lock()
	defer l.Unlock()
	l.Handle(engine.Exchange, x.context, h)
}

// take checks the transfers as far as this rank alone can, and files them by peer.
func (p *planner) take(transfers []Transfer) error {
	origins := map[*claim.Claim]site.Call{}
	for i := range transfers {
		t := &transfers[i]
		if err := t.check(p.comm); err != nil {
			return err
		}
		if t.peer == comm.ProcNull {
			continue
		}
		c := &claim.Claim{Memory: t.memory, Write: !t.sends, Call: &p.started}
		if other := p.claims.Add(c); other != nil {
			return fmt.Errorf("%w: the buffer of %v overlaps that of %v; a receive shares its memory with no other transfer",
				errs.ErrBuffer, t.origin, origins[other])
		}
		if origins[c] = t.origin; t.sends {
			p.sends[t.peer] = append(p.sends[t.peer], t)
		} else {
			p.recvs[t.peer] = append(p.recvs[t.peer], p.standIns.replace(t))
		}
	}
	return nil
}

func (p *planner) side(t *Transfer) side {
	if p.origins[t.origin] == "" {
		p.origins[t.origin] = t.origin.String()
	}
	w, noun := t.origin.Wrapper, ""
	if w.Keyed() {
		noun = "key"
	} else if w.Field() == "" {
		noun = "tag"
	}
	return side{label{w.Hash(), t.tag}, p.origins[t.origin], t.layout, t.layout.String(), t.memory.Len(), noun}
}

// trade tells each rank what this one will send it, and returns what each will send here.
// Only peers talk directly, so the work grows with their number and not with the job's size.
func (p *planner) trade(call *comm.Call, faulty bool) ([]offer, error) {
	var in buffer.Proxy[byte]
	mine, _ := json.Marshal(offer{Origin: p.origin.String(), Faulty: faulty})
	if err := call.Step(&coll.Signature{Kind: coll.Allgatherv}, &coll.Args{Send: mine, Recv: &in}); err != nil {
		return nil, err
	}
	offers, err := decodeEach[offer](&in)
	if err != nil {
		return nil, err
	}
	var out []byte
	counts := make([]int, len(offers))
	for _, peer := range slices.Sorted(maps.Keys(p.sends)) {
		var sides []side
		for _, t := range p.sends[peer] {
			sides = append(sides, p.side(t))
		}
		text, _ := json.Marshal(sides)
		out, counts[peer] = append(out, text...), len(text)
	}
	if err := call.Step(&coll.Signature{Kind: coll.Alltoallv}, &coll.Args{Send: out, SendCounts: counts, Recv: &in}); err != nil {
		return nil, err
	}
	sends, err := decodeEach[[]side](&in)
	for peer := range sends {
		offers[peer].sends = sends[peer]
	}
	return offers, err
}

// decodeEach returns the value from each rank, which is zero if that sent nothing.
func decodeEach[T any](in *buffer.Proxy[byte]) ([]T, error) {
	values, rest := make([]T, len(in.Counts)), in.Data
	for rank, n := range in.Counts {
		if n == 0 {
			continue
		}
		if err := json.Unmarshal(rest[:n], &values[rank]); err != nil {
			return nil, fmt.Errorf("reading rank %d's plan: %w", rank, err)
		}
		rest = rest[n:]
	}
	return values, nil
}

// pair finds a receive for each of a peer's sends, and adds what is to be copied to the exchange.
func (p *planner) pair(peer int, theirs offer) error {
	if theirs.Faulty {
		return nil
	}
	me, waiting := p.comm.Rank(), map[label][]*Transfer{}
	for _, t := range p.recvs[peer] {
		waiting[p.side(t).Label] = append(waiting[p.side(t).Label], t)
	}
	var paired []*Transfer
	var lonely []side
	for _, send := range theirs.sends {
		queue := waiting[send.Label]
		if len(queue) == 0 {
			lonely = append(lonely, send)
			continue
		}
		recv := p.side(queue[0])
		if cause := differ(send, recv); cause != nil {
			return mismatch(cause, "rank %d's %v pairs with rank %d's %v, but the two differ", peer, send, me, recv)
		}
		paired, waiting[send.Label] = append(paired, queue[0]), queue[1:]
	}
	i := slices.IndexFunc(p.recvs[peer], func(t *Transfer) bool {
		queue := waiting[p.side(t).Label]
		return len(queue) > 0 && queue[0] == t
	})
	switch {
	case i >= 0 && len(lonely) > 0:
		return mismatch(errs.ErrMismatch, "rank %d's %v has no partner, and nor has rank %d's %v", peer, lonely[0], me, p.side(p.recvs[peer][i]))
	case i >= 0:
		return mismatch(errs.ErrMismatch, "rank %d's %v has no partner in rank %d's %s", me, p.side(p.recvs[peer][i]), peer, theirs.Origin)
	case len(lonely) > 0:
		return mismatch(errs.ErrMismatch, "rank %d's %v has no partner in rank %d's %v", peer, lonely[0], me, p.origin)
	}
	p.connect(peer, paired)
	return nil
}

// differ returns the kind of error that two sides make together, or nil.
func differ(send, recv side) error {
	switch {
	case send.Layout != recv.Layout:
		return errs.ErrType
	case send.Bytes > recv.Bytes:
		return errs.ErrTruncated
	case send.Bytes < recv.Bytes:
		return errs.ErrMismatch
	}
	return nil
}

// connect adds the transfers with a peer. recvs are in the order of the peer's sends.
func (p *planner) connect(peer int, recvs []*Transfer) {
	sends := p.sends[peer]
	if peer == p.comm.Rank() {
		for i, t := range recvs {
			p.copies = append(p.copies, runs.Copier(t.memory, sends[i].memory))
		}
		return
	}
	if len(sends)+len(recvs) == 0 {
		return
	}
	k := &link{exchange: p.Exchange, peer: p.comm.Members().JobRank(peer)}
	for _, t := range sends {
		k.out.add(t.memory)
	}
	for _, t := range recvs {
		k.in.add(t.memory)
	}
	l := p.engine.Lock()
	defer l.Unlock()
	k.room, k.early = make([]byte, min(k.out.bytes, l.PieceSize(k.peer))), make([]byte, 0, k.in.bytes)
	p.links, p.byPeer[k.peer] = append(p.links, k), k
}

// A fault is what is wrong with the plans, in a form that can be sent.
type fault struct {
	Text   string
	Causes []int // indexes into causes
}

var causes = []error{errs.ErrMismatch, errs.ErrArgument, errs.ErrBuffer, errs.ErrType, errs.ErrTruncated}

func mismatch(cause error, format string, args ...any) error {
	return &fault{fmt.Sprintf(format, args...), []int{slices.Index(causes, cause)}}
}

func (f *fault) Error() string { return f.Text }

func (f *fault) Unwrap() (all []error) {
	for _, i := range f.Causes {
		all = append(all, causes[i])
	}
	return all
}

// share returns the same error on all ranks if any has one.
func share(call *comm.Call, local error) error {
	var out []byte
	if local != nil {
		mine, described := local.(*fault)
		if !described {
			cause := slices.IndexFunc(causes, func(cause error) bool { return errors.Is(local, cause) })
			mine = &fault{fmt.Sprintf("rank %d: %v", call.Comm().Rank(), local), []int{max(cause, 0)}}
		}
		out, _ = json.Marshal(mine)
	}
	var in buffer.Proxy[byte]
	if err := call.Step(&coll.Signature{Kind: coll.Allgatherv}, &coll.Args{Send: out, Recv: &in}); err != nil || len(in.Data) == 0 {
		return err
	}
	faults, err := decodeEach[*fault](&in)
	if err != nil {
		return err
	}
	const shown = 4
	faults = slices.DeleteFunc(faults, func(f *fault) bool { return f == nil })
	all := &fault{"mpi: the exchange can't be planned", []int{slices.Index(causes, errs.ErrMismatch)}}
	for _, f := range faults[:min(len(faults), shown)] {
		all.Text, all.Causes = all.Text+"\n    "+f.Text, append(all.Causes, f.Causes...)
	}
	if len(faults) > shown {
		all.Text += fmt.Sprintf("\n    and %d more ranks found a fault", len(faults)-shown)
	}
	return all
}
