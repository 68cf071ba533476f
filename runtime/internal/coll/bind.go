package coll

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
)

// bind checks a call's arguments on the given rank of size, and takes hold of
// the buffers.
//
// It returns only errors that would be errors on any rank, such as a type that
// is no buffer, and the call then takes no part in the collective. Others, such
// as the root's buffer being too short, are kept for the handshake to share, since
// the other ranks would otherwise wait for ever.
func (c *Call) bind(rank, size int, args *Args) error {
	if c.Kind.rooted() && (c.Root < 0 || c.Root >= size) {
		return fmt.Errorf("%w: root %d is not one of the ranks 0 to %d", errs.ErrArgument, c.Root, size-1)
	}
	send, recv, isRoot := args.Send, args.Recv, rank == c.Root
	switch {
	case c.Folder != nil:
		return c.bindFold(recv)
	case c.Kind == Bcast:
		return c.bindBcast(recv, isRoot)
	case c.Kind == Scatter || c.Kind == Scatterv:
		return c.bindScatter(send, recv, args.SendCounts, size, isRoot)
	case isInPlace(send):
		c.bindInPlace(rank, size, recv, args.RecvCounts)
		return nil
	}
	if err := divisible(&c.send, c.send.ForSend(send)); err != nil {
		return err
	}
	if c.layout = c.send.Layout; c.Kind >= Gatherv {
		return c.bindUneven(recv, args.SendCounts, args.RecvCounts, size, isRoot)
	}
	return c.bindEven(recv, size, isRoot)
}

func (c *Call) bindBcast(buf any, isRoot bool) error {
	if err := c.recv.ForRecv(buf); err != nil {
		return err
	}
	c.layout = c.recv.Layout
	if !isRoot {
		c.expect()
		return nil
	}
	c.recv.Reset()
	if c.fail(c.send.ForSend(buf)); c.fault == nil {
		c.length = len(c.send.Data)
	}
	return nil
}

// expect notes that the root decides how much recv gets.
func (c *Call) expect() {
	c.receives = true
	if !c.recv.Resizable() {
		c.length = len(c.recv.Data)
	}
}

func (c *Call) bindScatter(send, recv any, counts []int, size int, isRoot bool) error {
	if !isInPlace(recv) {
		if err := divisible(&c.recv, c.recv.ForRecv(recv)); err != nil {
			return err
		}
		c.layout = c.recv.Layout
		if c.receives = true; c.Kind == Scatter {
			c.expect()
		}
	} else if !isRoot {
		c.fail(errInPlace)
	}
	if !isRoot {
		return nil
	}
	if c.fail(divisible(&c.send, c.send.ForSend(send))); c.fault != nil {
		return nil
	}
	if c.layout = c.send.Layout; c.receives {
		c.checkPair()
	}
	if c.Kind == Scatterv {
		c.fail(c.bindSendCounts("send", counts, size))
	} else if c.length = c.share("send", size); c.receives {
		c.fit(c.length)
	}
	return nil
}

// bindEven binds the rest of a collective in which all ranks send equally much.
func (c *Call) bindEven(recv any, size int, isRoot bool) error {
	c.length = len(c.send.Data)
	reduces := Reduce <= c.Kind && c.Kind <= ReduceScatter
	if reduces {
		var err error
		if c.kernel, c.unit, err = c.Op.Bind(c.send.Element(), c.layout); err != nil {
			return err
		}
		if c.unit != c.layout.Size() && c.length%c.unit != 0 {
			return fmt.Errorf("%w: %v combines %d elements at a time, but the send buffer has %d",
				errs.ErrArgument, c.Op, c.layout.Count(c.unit), c.layout.Count(c.length))
		}
	}
	// Exscan has no root, so isRoot means rank 0, which gets nothing.
	if c.Kind.rooted() && !isRoot || c.Kind == Exscan && isRoot {
		return nil
	}
	if err := divisible(&c.recv, c.recv.ForRecv(recv)); err != nil {
		return c.refuseRecv(err)
	}
	if c.receives = true; c.send.Layout != c.recv.Layout {
		c.checkPair()
	}
	switch c.Kind {
	case Gather, Allgather:
		c.fit(c.length * size)
	case Alltoall:
		c.share("send", size)
		c.fit(c.length)
	case ReduceScatter:
		if c.inPlace() && len(c.recv.Data) == c.length {
			c.recv.Data = c.recv.Data[:c.length/size]
		}
		c.fit(c.share("send", size))
	default:
		c.fit(c.length)
	}
	return nil
}

// bindUneven binds the rest of a v collective other than Scatterv.
func (c *Call) bindUneven(recv any, sendCounts, recvCounts []int, size int, isRoot bool) error {
	if c.Kind == Alltoallv {
		if err := c.bindSendCounts("send", sendCounts, size); err != nil {
			return err
		}
	}
	if c.Kind == Gatherv && !isRoot {
		return nil
	}
	err := divisible(&c.recv, c.recv.ForUneven(recv))
	if err == nil && (len(recvCounts) > 0 || !c.recv.Resizable()) {
		c.recvOffsets, err = appendOffsets(c.recvOffsets, recvCounts, size, c.recv.Layout)
	}
	if err != nil {
		return c.refuseRecv(err)
	}
	c.receives = true
	c.checkPair()
	return nil
}

// refuseRecv returns err, or keeps it if some ranks have no receive buffer to find it in.
func (c *Call) refuseRecv(err error) error {
	if !c.Kind.rooted() && c.Kind != Exscan {
		return err
	}
	c.fail(err)
	return nil
}

// bindSendCounts divides what is sent, which is in the buffer that the user passed for a role.
func (c *Call) bindSendCounts(role string, counts []int, size int) (err error) {
	c.sendOffsets, err = appendOffsets(c.sendOffsets, counts, size, c.layout)
	if err == nil && c.sendOffsets[size] != len(c.send.Data) {
		c.fail(fmt.Errorf("%w: the counts add up to %d, but the %s buffer has %d elements",
			errs.ErrMismatch, c.layout.Count(c.sendOffsets[size]), role, c.layout.Count(len(c.send.Data))))
	}
	return err
}

// appendOffsets appends where each rank's block starts, and where the last ends.
func appendOffsets(offsets, counts []int, size int, id layout.ID) ([]int, error) {
	if len(counts) != size {
		return offsets, fmt.Errorf("%w: %d counts for %d ranks", errs.ErrArgument, len(counts), size)
	}
	total := 0
	for rank, count := range counts {
		if count < 0 || count > (math.MaxInt-total)/max(id.Size(), 1) {
			return offsets, fmt.Errorf("%w: the count for rank %d is %d", errs.ErrArgument, rank, count)
		}
		offsets = append(offsets, total)
		total += count * id.Size()
	}
	return append(offsets, total), nil
}

// divisible passes on err, or refuses b if it has no elements to share out.
func divisible(b *buffer.Buffer, err error) error {
	if err == nil && b.Marshaled() {
		return errMarshaled
	}
	return err
}

var errMarshaled = fmt.Errorf("%w: of the collectives only Bcast takes a type that is marshaled; "+
	"pass its bytes, or let mpigen encode it", errs.ErrBuffer)

// share returns each rank's part of what is sent, in bytes. role is as for bindSendCounts.
func (c *Call) share(role string, size int) int {
	switch n := len(c.send.Data); {
	case n%(size*max(c.layout.Size(), 1)) != 0:
		c.fail(fmt.Errorf("%w: the %s buffer's %d elements do not divide among %d ranks",
			errs.ErrMismatch, role, c.layout.Count(n), size))
	case n%(size*max(c.unit, 1)) != 0:
		c.fail(fmt.Errorf("%w: %v combines %d elements at a time, but each of the %d ranks would get %d of the %s buffer's %d",
			errs.ErrMismatch, c.Op, c.layout.Count(c.unit), size, c.layout.Count(n)/size, role, c.layout.Count(n)))
	}
	return len(c.send.Data) / size
}

// empty reports whether this rank is sure to neither give nor get an element, so that its type does not count.
func (c *Call) empty() bool {
	return c.length == 0 || len(c.send.Data) == 0 && len(c.recv.Data) == 0 && !c.recv.Resizable()
}

// checkPair checks send and recv against each other.
func (c *Call) checkPair() {
	switch {
	case c.send.Layout == c.recv.Layout, len(c.recv.Data) == 0 && !c.recv.Resizable():
	case len(c.send.Data) == 0:
		c.layout = c.recv.Layout
	default:
		c.fail(fmt.Errorf("%w: the send buffer holds %v, but the receive buffer holds %v",
			errs.ErrType, c.send.Layout, c.recv.Layout))
	}
	// In a v collective all the room counts, as nobody knows yet how much is needed.
	if c.Kind >= Gatherv && !c.aliased && c.recv.Overlaps(&c.send) {
		c.fail(errOverlap)
	}
}

// inPlace reports whether a reduction has the same memory for both buffers.
func (c *Call) inPlace() bool {
	return c.kernel != nil && (c.aliased || c.send.StartsWith(&c.recv))
}

// fit makes recv exactly n bytes long, or notes why it cannot be.
func (c *Call) fit(n int) {
	if c.fault == nil {
		c.fault = c.resize(n)
	}
}

var errOverlap = fmt.Errorf("%w: the send and receive buffers overlap; "+
	"pass InPlace for one of them, or in a reduction the same memory for both", errs.ErrBuffer)

var errInPlace = fmt.Errorf("%w: only the root may pass InPlace", errs.ErrBuffer)

func (c *Call) resize(n int) error {
	b := &c.recv
	have := len(b.Data)
	if b.Resizable() {
		// What would be overwritten counts, even if a larger slice must be made.
		b.Data = b.Data[:min(have, n)]
	}
	if !c.aliased && b.Overlaps(&c.send) && !(c.inPlace() && len(b.Data) <= len(c.send.Data)) {
		return errOverlap
	}
	if b.Resizable() {
		return b.Fit(c.layout, n)
	}
	if have != n {
		return lengthError(have < n, "the receive buffer has %d elements, but must have %d",
			c.layout.Count(have), c.layout.Count(n))
	}
	return nil
}

// room returns the place for the n bytes that the root turned out to send. If
// recv cannot take them it returns other memory, as peers rely on this rank.
func (c *Call) room(n int) []byte {
	if err := c.resize(n); err != nil {
		c.misfit = err
		return make([]byte, n)
	}
	return c.recv.Data
}

// fail makes the collective fail with err on every rank, unless err is nil or
// the call has failed already.
func (c *Call) fail(err error) {
	if c.fault == nil {
		c.fault = err
	}
}
