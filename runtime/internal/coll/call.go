package coll

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/op"
)

// unknown is the length of a call that takes its length from other ranks.
const unknown = -1

// A Call is one rank's part in one collective. Its owner sets the Signature and
// calls Bind, [Group.Run], Deliver and Release, after which it can be reused.
type Call struct {
	Signature
	// Send and Recv are empty where this rank does not use them.
	Send, Recv buffer.Buffer

	receives bool
	layout   layout.ID
	length   int // the bytes that each rank gives or gets, or unknown
	kernel   op.Kernel
	unit     int // the bytes that kernel combines at a time

	// In a v collective these are the offsets of the ranks' blocks, in bytes.
	// recvOffsets is empty until the counts are known.
	sendOffsets, recvOffsets []int

	fault  error // found before data moves, and shared with all ranks
	misfit error // found too late for that, and this rank's alone
}

// Bind checks a call's arguments on the given rank of size, and takes hold of
// the buffers. None of the arguments escapes.
//
// It returns only errors that would be errors on any rank, such as a type that
// is no buffer, and the call then takes no part in the collective. Others, such
// as the root's buffer being too short, are kept for [Group.Run] to share, since
// the other ranks would otherwise wait for ever.
func (c *Call) Bind(rank, size int, send, recv any, sendCounts, recvCounts []int) error {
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
	if err := c.Recv.ForRecv(buf); err != nil {
		return err
	}
	c.layout = c.Recv.Layout
	if !isRoot {
		c.expect()
		return nil
	}
	c.Recv.Release()
	if c.Fail(c.Send.ForSend(buf)); c.fault == nil {
		c.length = len(c.Send.Data)
	}
	return nil
}

// expect notes that the root decides how much Recv gets.
func (c *Call) expect() {
	c.receives = true
	if !c.Recv.Resizable() {
		c.length = len(c.Recv.Data)
	}
}

func (c *Call) bindScatter(send, recv any, counts []int, size int, isRoot bool) error {
	if err := divisible(&c.Recv, c.Recv.ForRecv(recv)); err != nil {
		return err
	}
	c.layout = c.Recv.Layout
	if c.receives = true; c.Kind == Scatter {
		c.expect()
	}
	if !isRoot {
		return nil
	}
	if c.Fail(divisible(&c.Send, c.Send.ForSend(send))); c.fault != nil {
		return nil
	}
	c.checkPair()
	if c.Kind == Scatterv {
		c.Fail(c.bindSendCounts(counts, size))
	} else if c.length = c.share(size); c.fault == nil {
		c.fit(c.length)
	}
	return nil
}

// bindEven binds the collectives in which all ranks send equally much.
func (c *Call) bindEven(send, recv any, size int, isRoot bool) error {
	if err := divisible(&c.Send, c.Send.ForSend(send)); err != nil {
		return err
	}
	c.layout, c.length = c.Send.Layout, len(c.Send.Data)
	reduces := Reduce <= c.Kind && c.Kind <= ReduceScatter
	if reduces {
		if err := c.bindOp(); err != nil {
			return err
		}
	}
	if c.Kind.rooted() && !isRoot {
		return nil
	}
	if err := divisible(&c.Recv, c.Recv.ForRecv(recv)); err != nil {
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
		if c.inPlace() && len(c.Recv.Data) == c.length {
			c.Recv.Data = c.Recv.Data[:c.length/size]
		}
		c.fit(c.share(size))
	default:
		c.fit(c.length)
	}
	return nil
}

func (c *Call) bindOp() (err error) {
	c.kernel, c.unit, err = c.Op.Bind(c.Send.Element(), c.layout)
	if err == nil && c.length%c.unit != 0 {
		err = fmt.Errorf("%w: %v combines %d elements at a time, but the send buffer has %d",
			errs.ErrArgument, c.Op, c.layout.Count(c.unit), c.layout.Count(c.length))
	}
	return err
}

func (c *Call) bindUneven(send, recv any, sendCounts, recvCounts []int, size int, isRoot bool) error {
	if err := divisible(&c.Send, c.Send.ForSend(send)); err != nil {
		return err
	}
	c.layout = c.Send.Layout
	if c.Kind == Alltoallv {
		if err := c.bindSendCounts(sendCounts, size); err != nil {
			return err
		}
	}
	if c.Kind == Gatherv && !isRoot {
		return nil
	}
	err := divisible(&c.Recv, c.Recv.ForUneven(recv))
	if err == nil && (len(recvCounts) > 0 || !c.Recv.Resizable()) {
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
	c.Fail(err)
	return nil
}

func (c *Call) bindSendCounts(counts []int, size int) (err error) {
	c.sendOffsets, err = appendOffsets(c.sendOffsets, counts, size, c.layout)
	if err == nil && c.sendOffsets[size] != len(c.Send.Data) {
		c.Fail(fmt.Errorf("%w: the counts add up to %d, but the send buffer has %d elements",
			errs.ErrMismatch, c.layout.Count(c.sendOffsets[size]), c.layout.Count(len(c.Send.Data))))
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

// share returns each rank's part of Send in bytes.
func (c *Call) share(size int) int {
	n := len(c.Send.Data)
	if n%(size*max(c.layout.Size(), c.unit, 1)) != 0 {
		c.Fail(fmt.Errorf("%w: the send buffer's %d elements do not divide among %d ranks",
			errs.ErrMismatch, c.layout.Count(n), size))
	}
	return n / size
}

// checkPair checks Send and Recv against each other.
func (c *Call) checkPair() {
	if c.Send.Layout != c.Recv.Layout {
		c.Fail(fmt.Errorf("%w: the send buffer holds %v, but the receive buffer holds %v",
			errs.ErrType, c.Send.Layout, c.Recv.Layout))
	}
}

// inPlace reports whether a reduction has the same memory for both buffers.
func (c *Call) inPlace() bool {
	send, _ := c.Send.Span()
	recv, _ := c.Recv.Span()
	return c.kernel != nil && send == recv
}

// InPlace reports whether Recv is, or is the start of, Send.
func (c *Call) InPlace() bool { return c.inPlace() && len(c.Recv.Data) > 0 }

// fit makes Recv exactly n bytes long, or notes why it cannot be.
func (c *Call) fit(n int) {
	if c.fault == nil {
		c.Fail(c.resize(n))
	}
}

func (c *Call) resize(n int) error {
	b := &c.Recv
	have := len(b.Data)
	if b.Resizable() {
		if err := b.Fit(c.layout, n); err != nil {
			return err
		}
	}
	switch {
	case b.Overlaps(&c.Send) && !(c.inPlace() && len(b.Data) <= len(c.Send.Data)):
		return fmt.Errorf("%w: the send and receive buffers overlap; only a reduction may have the same memory for both",
			errs.ErrBuffer)
	case len(b.Data) != n:
		return lengthError(have < n, "the receive buffer has %d elements, but must have %d",
			c.layout.Count(have), c.layout.Count(n))
	}
	return nil
}

// room returns the place for the n bytes that the root turned out to send. If
// Recv cannot take them it returns other memory, as peers rely on this rank.
func (c *Call) room(n int) []byte {
	if c.misfit = c.resize(n); c.misfit != nil {
		return make([]byte, n)
	}
	return c.Recv.Data
}

// Fail makes the collective fail with err on every rank, unless err is nil or
// the call has failed already.
func (c *Call) Fail(err error) {
	if c.fault == nil {
		c.fault = err
	}
}

// Deliver completes a call that ran without error. recv is what Bind was given.
func (c *Call) Deliver(recv any) error {
	if !c.receives {
		return nil
	}
	c.Recv.DeliverCounts(recv, c.recvOffsets)
	return c.Recv.Deliver(recv)
}

// Release lets go of the buffers and readies c for another call.
func (c *Call) Release() {
	c.Send.Release()
	c.Recv.Release()
	c.receives, c.layout, c.kernel, c.unit, c.fault, c.misfit = false, 0, nil, 0, nil, nil
	c.sendOffsets, c.recvOffsets = c.sendOffsets[:0], c.recvOffsets[:0]
}
