package mpifile

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/op"
)

// Blocks that interleave in short runs would each need a system call for every run. The ranks
// then trade bytes first, so that each writes one long share of the array, a window at a time.

// worthRegrouping returns every rank's box if some have short runs and together they tile
// the array, as a share must be whole to be written in one go. It is collective.
func (b blocks) worthRegrouping(call *comm.Call, mine box, element int) ([]box, error) {
	short := len(mine.loops) > 0 && mine.bytes > 0 && mine.run < worthWriteback
	if err := call.Step(&coll.Signature{Kind: coll.Allreduce, Op: op.Or}, &coll.Args{Send: &short, Recv: &short}); err != nil || !short {
		return nil, err
	}
	var places []int
	if err := call.Step(&coll.Signature{Kind: coll.Allgather}, &coll.Args{Send: slices.Concat(b.start, b.size), Recv: &places}); err != nil {
		return nil, err
	}
	var all []box
	tiles, missing := true, mine.arrayBytes
	for place := range slices.Chunk(places, 2*len(b.shape)) {
		start, size := place[:len(b.shape)], place[len(b.shape):]
		tiles = tiles && (len(all) == call.Comm().Rank() || !b.meets(start, size))
		all = append(all, newBox(b.shape, start, size, element))
		missing -= all[len(all)-1].bytes
	}
	tiles = tiles && missing == 0
	if err := call.Step(&coll.Signature{Kind: coll.Allreduce, Op: op.And}, &coll.Args{Send: &tiles, Recv: &tiles}); err != nil || !tiles {
		return nil, err
	}
	return all, nil
}

// meets reports whether another block shares an element with this rank's.
func (b blocks) meets(start, size []int) bool {
	for i := range start {
		if max(start[i], b.start[i]) >= min(start[i]+size[i], b.start[i]+b.size[i]) {
			return false
		}
	}
	return true
}

// maxTraded bounds the bytes that a rank sends in one round, on up to 512 ranks.
// On more, a window keeps its least size, minWindow.
const (
	maxTraded = 32 << 20
	minWindow = 64 << 10
)

// writeRegrouped is collective, and writes an array that the boxes tile. A rank
// whose write fails goes on trading, and returns that fault at the end.
func (t *transfer) writeRegrouped(call *comm.Call, all []box, array int64) (fault, err error) {
	me, ranks := call.Comm().Rank(), int64(len(all))
	total := all[me].arrayBytes
	window := min(max(maxTraded/ranks/minWindow, 1)*minWindow, chunk)
	share := (total/ranks/minWindow + 1) * minWindow
	if length := min(share, total-int64(me)*share); length > chunk {
		reserve(t.file.data, array+int64(me)*share, length)
	}
	sendCounts, recvCounts := make([]int, ranks), make([]int, ranks)
	var out, in []byte
	for done := int64(0); done < share; done += window {
		// part returns the positions in a rank's buffer of what another writes in this round.
		part := func(holder, writer int) (from, to int) {
			start := int64(writer) * share
			return all[holder].before(start + done), all[holder].before(start + min(done+window, share))
		}
		sent, received := 0, 0
		for rank := range all {
			if rank != me {
				from, to := part(me, rank)
				sendCounts[rank], sent = to-from, sent+to-from
				from, to = part(rank, me)
				recvCounts[rank], received = to-from, received+to-from
			}
		}
		out, in = resized(out, sent), resized(in, received)
		for rank, rest := 0, out; rank < len(all); rank++ {
			from, _ := part(me, rank)
			t.memory.Pack(rest[:sendCounts[rank]], from)
			rest = rest[sendCounts[rank]:]
		}
		args := &coll.Args{Send: out, SendCounts: sendCounts, Recv: in, RecvCounts: recvCounts}
		if err := call.Step(&coll.Signature{Kind: coll.Alltoallv}, args); err != nil {
			return nil, err
		}

		start := int64(me)*share + done
		if fault != nil || start >= total {
			continue
		}
		t.stage = resized(t.stage, int(min(window, share-done, total-start)))
		rest := in
		for rank, b := range all {
			for p := range b.pieces(part(rank, me)) {
				if into := t.stage[p.offset-start:][:p.length]; rank == me {
					t.memory.Pack(into, p.at)
				} else {
					rest = rest[copy(into, rest):]
				}
			}
		}
		fault = t.file.write(t.stage, array+start)
	}
	return fault, nil
}
