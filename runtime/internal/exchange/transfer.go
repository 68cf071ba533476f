package exchange

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Transfer is mpi.Transfer.
type Transfer struct {
	origin    site.Call
	sends     bool
	peer, tag int
	memory    runs.Set
	layout    layout.ID
	err       error
}

// To is mpi.SendTo. Only transfers of the same wrapper pair up.
func To(w site.Wrapper, buf any, dest, tag int) Transfer {
	return newTransfer(site.Call{Name: "SendTo", Wrapper: w}, true, buf, dest, tag)
}

// From is mpi.RecvFrom, with a wrapper as for [To].
func From(w site.Wrapper, buf any, source, tag int) Transfer {
	return newTransfer(site.Call{Name: "RecvFrom", Wrapper: w}, false, buf, source, tag)
}

func newTransfer(origin site.Call, sends bool, buf any, peer, tag int) Transfer {
	origin.Locate()
	t := Transfer{origin: origin, sends: sends, peer: peer, tag: tag}
	if t.memory, t.layout, t.err = buffer.Flat(buf, !sends); t.err == nil && buffer.Resizable(buf) {
		t.err = fmt.Errorf("%w: an exchange is planned for fixed memory, but a %T is resizable; pass what it points to", errs.ErrBuffer, buf)
	}
	return t
}

// check returns the reason why t can't be part of an exchange on c, whatever the other transfers are.
func (t *Transfer) check(c *comm.Comm) error {
	err := t.err
	switch {
	case t.origin.Name == "":
		return fmt.Errorf("%w: a Transfer must come from SendTo or RecvFrom", errs.ErrArgument)
	case t.peer == comm.AnySource || t.tag == comm.AnyTag:
		err = fmt.Errorf("%w: an exchange is paired up in advance, and so takes no AnySource or AnyTag", errs.ErrArgument)
	case err == nil:
		err = c.CheckEnvelope(t.peer, t.tag, t.sends)
	}
	if err != nil {
		return fmt.Errorf("%v: %w", t.origin, err)
	}
	return nil
}

// A sequence is the memory of all transfers to, or from, one peer, and a place in it.
type sequence struct {
	parts        []runs.Set
	bytes        int
	part, within int
}

func (s *sequence) add(memory runs.Set) {
	if memory.Len() > 0 {
		s.parts, s.bytes = append(s.parts, memory), s.bytes+memory.Len()
	}
}

func (s *sequence) rewind() { s.part, s.within = 0, 0 }

func (s *sequence) advance(n int) {
	if s.within += n; s.within == s.parts[s.part].Len() {
		s.part, s.within = s.part+1, 0
	}
}

// next returns the next len(room) bytes, which it packs into room unless they are contiguous.
func (s *sequence) next(room []byte) []byte {
	if part := s.parts[s.part]; part.Pattern == nil && len(part.Span)-s.within >= len(room) {
		data := part.Span[s.within:][:len(room)]
		s.advance(len(room))
		return data
	}
	for rest := room; len(rest) > 0; {
		n := s.parts[s.part].Pack(rest, s.within)
		s.advance(n)
		rest = rest[n:]
	}
	return room
}

// store stores the next bytes, which must fit.
func (s *sequence) store(data []byte) {
	for len(data) > 0 {
		n := s.parts[s.part].Unpack(data, s.within)
		s.advance(n)
		data = data[n:]
	}
}
