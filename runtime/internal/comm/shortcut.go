package comm

import (
	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/engine"
)

// Blocking calls first offer their messages to engine.Shortcut. It takes only
// faultless ones, so there are no errors here: the ordinary way finds them all.

// interrupted reports whether c's context has ended.
func (c *Comm) interrupted() bool { return c.ctx != nil && c.ctx.Err() != nil }

// outgoing fills in the parcel of a send, and reports whether it suits the shortcut.
func (call *Call) outgoing(p *engine.Parcel, buf any, dest, tag int) bool {
	c := call.comm
	if !c.isOpen() || c.interrupted() || uint(dest) >= uint(c.size) || uint(tag) > MaxTag {
		return false
	}
	data, id := buffer.Plain(buf, false)
	if id == 0 {
		return false
	}
	call.origin.Locate()
	p.Peer, p.Rank, p.Tag, p.Site, p.Data, p.Shape = c.members.JobRank(dest), c.rank, tag, call.origin.Site, data, uint64(id)
	if call.hooks != nil {
		p.Word = call.sending(p.Peer, tag, len(data))
	}
	return true
}

// incoming is outgoing for a receive.
func (call *Call) incoming(p *engine.Parcel, buf any, source, tag int) bool {
	c := call.comm
	if !c.isOpen() || c.interrupted() || uint(source) >= uint(c.size) || uint(tag) > MaxTag && tag != AnyTag {
		return false
	}
	data, id := buffer.Plain(buf, true)
	p.Peer, p.Tag, p.Data, p.Shape = c.members.JobRank(source), tag, data, uint64(id)
	return id != 0
}

func (c *Comm) shortcut(out, in *engine.Parcel) (sent, received bool) {
	return c.env.engine.Shortcut(engine.PointToPoint, c.id, out, in)
}
