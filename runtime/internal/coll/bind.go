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
func (c *Call) bind(rank, size int, send, recv any, sendCounts, recvCounts []int) error {
	if c.Kind.rooted() && (c.Root < 0 || c.Root >= size) {
		return fmt.Errorf("%w: root %d is not one of the ranks 0 to %d", errs.ErrArgument, c.Root, size-1)
	}
	c.length = unknown
	switch isRoot := rank == c.Root; c.Kind {
	case Barrier:
		return nil
	case Bcast:
		return c.bindBcast(recv, isRoot)
	case Scatter, Scatterv:
		return c.bindScatter(send, recv, sendCounts, size, isRoot)
	case Gatherv, Allgatherv, Alltoallv:
		return c.bindUneven(send, recv, sendCounts, recvCounts, size, isRoot)
	default:
		return c.bindEven(send, recv, size, isRoot)
	}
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
	if err := divisible(&c.recv, c.recv.ForRecv(recv)); err != nil {
		return err
	}
	c.layout = c.recv.Layout
	if c.receives = true; c.Kind == Scatter {
		c.expect()
	}
	if !isRoot {
		return nil
	}
	if c.fail(divisible(&c.send, c.send.ForSend(send))); c.fault != nil {
		return nil
	}
	c.checkPair()
	if c.Kind == Scatterv {
		c.fail(c.bindSendCounts(counts, size))
	} else if c.length = c.share(size); c.fault == nil {
		c.fit(c.length)
	}
	return nil
}

// bindEven binds the collectives in which all ranks send equally much.
func (c *Call) bindEven(send, recv any, size int, isRoot bool) error {
	if err := divisible(&c.send, c.send.ForSend(send)); err != nil {
		return err
	}
	c.layout, c.length = c.send.Layout, len(c.send.Data)
	reduces := Reduce <= c.Kind && c.Kind <= ReduceScatter
	if reduces {
		if err := c.bindOp(); err != nil {
			return err
		}
	}
	if c.Kind.rooted() && !isRoot {
		return nil
	}
	if err := divisible(&c.recv, c.recv.ForRecv(recv)); err != nil {
		return c.refuseRecv(err)
	}
	// Exscan has no root, so isRoot means rank 0, whose buffer it leaves alone.
	c.receives = c.Kind != Exscan || !isRoot
	c.checkPair()
	switch c.Kind {
	case Gather, Allgather:
		c.fit(c.length * size)
	case Alltoall:
		c.share(size)
		c.fit(c.length)
	case ReduceScatter:
		if c.inPlace() && len(c.recv.Data) == c.length {
			c.recv.Data = c.recv.Data[:c.length/size]
		}
		c.fit(c.share(size))
	default:
		c.fit(c.length)
	}
	return nil
}

func (c *Call) bindOp() (err error) {
	c.kernel, c.unit, err = c.Op.Bind(c.send.Element(), c.layout)
	if err == nil && c.length%c.unit != 0 {
		err = fmt.Errorf("%w: %v combines %d elements at a time, but the send buffer has %d",
			errs.ErrArgument, c.Op, c.layout.Count(c.unit), c.layout.Count(c.length))
	}
	return err
}

func (c *Call) bindUneven(send, recv any, sendCounts, recvCounts []int, size int, isRoot bool) error {
	if err := divisible(&c.send, c.send.ForSend(send)); err != nil {
		return err
	}
	c.layout = c.send.Layout
	if c.Kind == Alltoallv {
		if err := c.bindSendCounts(sendCounts, size); err != nil {
			return err
		}
	}
	if c.Kind == Gatherv && !isRoot {
		return nil
	}
	err := divisible(&c.recv, c.recv.ForUneven(recv))
	if err == nil && (len(recvCounts) > 0 || !c.recv.Resizable()) {
		c.recvOffsets, err = appendOffsets(c.recvOffsets, recvCounts, size, c.layout)
	}
	if err != nil {
		return c.refuseRecv(err)
	}
	c.receives = true
	c.checkPair()
	return nil
}

// refuseRecv returns err, or keeps it if only the root could have found it.
func (c *Call) refuseRecv(err error) error {
	if !c.Kind.rooted() {
		return err
	}
	c.fail(err)
	return nil
}

func (c *Call) bindSendCounts(counts []int, size int) (err error) {
	c.sendOffsets, err = appendOffsets(c.sendOffsets, counts, size, c.layout)
	if err == nil && c.sendOffsets[size] != len(c.send.Data) {
		c.fail(fmt.Errorf("%w: the counts add up to %d, but the send buffer has %d elements",
			errs.ErrMismatch, c.layout.Count(c.sendOffsets[size]), c.layout.Count(len(c.send.Data))))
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
	if err == nil && b.Layout == layout.Marshaled {
		return fmt.Errorf("%w: of the collectives only Bcast takes a type that is marshaled; "+
			"pass its bytes, or let mpigen encode it", errs.ErrBuffer)
	}
	return err
}

// share returns each rank's part of send in bytes.
func (c *Call) share(size int) int {
	n := len(c.send.Data)
	if n%(size*max(c.layout.Size(), c.unit, 1)) != 0 {
		c.fail(fmt.Errorf("%w: the send buffer's %d elements do not divide among %d ranks",
			errs.ErrMismatch, c.layout.Count(n), size))
	}
	return n / size
}

// checkPair checks send and recv against each other.
func (c *Call) checkPair() {
	if c.send.Layout != c.recv.Layout {
		c.fail(fmt.Errorf("%w: the send buffer holds %v, but the receive buffer holds %v",
			errs.ErrType, c.send.Layout, c.recv.Layout))
	}
	// In a v collective all the room counts, as nobody knows yet how much is needed.
	if c.Kind >= Gatherv && c.recv.Overlaps(&c.send) {
		c.fail(errOverlap)
	}
}

// inPlace reports whether a reduction has the same memory for both buffers.
func (c *Call) inPlace() bool {
	return c.kernel != nil && c.send.StartsWith(&c.recv)
}

// fit makes recv exactly n bytes long, or notes why it cannot be.
func (c *Call) fit(n int) {
	if c.fault == nil {
		c.fail(c.resize(n))
	}
}

var errOverlap = fmt.Errorf("%w: the send and receive buffers overlap; "+
	"only a reduction may have the same memory for both", errs.ErrBuffer)

func (c *Call) resize(n int) error {
	b := &c.recv
	have := len(b.Data)
	if b.Resizable() {
		// What would be overwritten counts, even if a larger slice must be made.
		b.Data = b.Data[:min(have, n)]
	}
	if b.Overlaps(&c.send) && !(c.inPlace() && len(b.Data) <= len(c.send.Data)) {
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
