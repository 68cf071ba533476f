package coll

import (
	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/op"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

// shortcut runs a blocking call without binding it, if it is faultless, its memory is plain, and the
// other ranks are on time. If it reports false, the ordinary way carries on from where it has got to.
func (g *Group) shortcut(s *Signature, args *Args) bool {
	switch {
	case g.failure != nil || s.Fault != nil || s.Folder != nil || args.Bound != nil:
		return false
	case g.streak.count >= streakMin:
		return g.hasten(s, args)
	}
	var result []byte
	var kernel op.Kernel
	switch s.Kind {
	case Barrier:
		g.beginShake(s.hashFor(0), unknown, nil)
	case Allreduce:
		data, room, id, kind := buffer.PlainPair(args.Send, args.Recv)
		result, kernel = room, s.Op.Builtin(kind)
		if kernel == nil || len(data) != len(room) || len(data) > inlineMax || !g.algorithms.has(allreduceInline) ||
			runs.Meet(data, room) && runs.Address(data) != runs.Address(room) || !g.engine.Unclaimed() {
			return false
		}
		g.beginShake(s.hashFor(id), len(data), data)
	default:
		return false
	}
	if !g.shakeOn(kernel, mergeReduce) || g.shake.out.Tag != tagData {
		return false
	}
	if g.shake.running, g.streak.count = false, 0; kernel != nil {
		copy(result, g.shake.out.Data)
	}
	return true
}
