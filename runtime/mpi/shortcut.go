package mpi

import (
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// Blocking calls first offer their messages to engine.Shortcut. It takes only
// faultless ones, so there are no errors here: the ordinary way finds them all.

// plain reports whether a call on c with a peer is usable and not interrupted, and the peer a rank.
func (c *Comm) plain(peer int) bool {
	return !c.isNil() && uint(peer) < uint(c.size) && c.freed.Load() == nil && c.env.finalized.Load() == nil &&
		(c.ctx == nil || c.ctx.Err() == nil)
}

// outgoing fills in the parcel of a send, and reports whether it suits the shortcut.
func (c *Comm) outgoing(p *engine.Parcel, buf any, dest, tag int) bool {
	if !c.plain(dest) || uint(tag) > MaxTag {
		return false
	}
	p.Peer, p.Rank, p.Tag, p.Site = c.jobRank(dest), c.rank, tag, site.Caller(c.label != "")
	p.Data, p.Layout = buffer.Plain(buf, false)
	return p.Layout != 0
}

// incoming is outgoing for a receive.
func (c *Comm) incoming(p *engine.Parcel, buf any, source, tag int) bool {
	if !c.plain(source) || uint(tag) > MaxTag && tag != AnyTag {
		return false
	}
	p.Peer, p.Tag = c.jobRank(source), tag
	p.Data, p.Layout = buffer.Plain(buf, true)
	return p.Layout != 0
}

func overlap(a, b []byte) bool {
	startA, startB := address(a), address(b)
	return max(startA, startB) < min(startA+uintptr(len(a)), startB+uintptr(len(b)))
}

func address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }
