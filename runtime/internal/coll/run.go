package coll

import (
	"encoding/binary"
)

func (g *Group) dispatch(c *Call) error {
	switch c.Kind {
	case Barrier:
		return g.check(c)
	case Bcast, Scatter:
		return g.spread(c)
	case Gatherv, Scatterv, Allgatherv, Alltoallv:
		return g.uneven(c)
	case Gather, Allgather:
		return g.gather(c)
	case Reduce, Allreduce, ReduceScatter:
		return g.reduce(c)
	}
	if err := g.check(c); err != nil {
		return err
	}
	send, recv, t := c.send.Data, c.recv.Data, &g.all
	switch each := equalBlocks(len(send) / t.size); {
	case c.Kind != Alltoall:
		t.scan(g.reduction(c), send, recv, c.Kind == Exscan)
	case g.algorithms.choose(alltoalls, situation{g: g, bytes: len(send)}) == alltoallBruck:
		t.alltoallBruck(send, recv)
	default:
		t.alltoallPairwise(send, each, recv, each)
	}
	return nil
}

// agree runs the handshake, and if it fails finds out why.
func (g *Group) agree(c *Call, payload []byte, how merge) (length int, merged []byte, err error) {
	length, merged, ok := g.handshake(c, payload, how)
	if !ok {
		return 0, nil, g.explain(c)
	}
	return length, merged, nil
}

// check is a handshake with no payload.
func (g *Group) check(c *Call) error {
	_, _, err := g.agree(c, nil, mergeAny)
	return err
}

// ride returns the payload for the handshake.
func (c *Call) ride(inline bool) []byte {
	if inline && c.fault == nil {
		return c.send.Data
	}
	return nil
}

func (g *Group) reduction(c *Call) reduction { return reduction{c.kernel, c.unit, g} }

// spread runs Bcast and Scatter, in which only the root need know the length.
func (g *Group) spread(c *Call) error {
	t, isRoot := &g.all, g.all.me == c.Root
	f, inline, copies := bcasts, bcastInline, 1
	if c.Kind == Scatter {
		f, inline, copies = scatters, scatterInline, t.size
	}
	choose := func(length int) algorithm {
		return g.algorithms.choose(f, situation{g: g, bytes: length * copies, anyOrder: true})
	}
	length, merged, err := g.agree(c, c.ride(isRoot && choose(c.length) == inline), mergeAny)
	if err != nil {
		return err
	}
	data := c.send.Data
	if c.receives {
		data = c.room(length)
	}
	switch a := choose(length); a {
	case bcastInline:
		if !isRoot {
			copy(data, merged)
		}
	case bcastHosts:
		g.hosts.bcast(data, c.Root)
	case bcastScatter:
		t.bcastScatter(data, c.Root)
	case bcastTree:
		t.bcastTree(data, c.Root)
	case scatterInline:
		copy(data, equalBlocks(length).of(merged, t.me))
	default:
		g.moveBlocks(a, c.send.Data, data, equalBlocks(length), c.Root)
	}
	return c.misfit
}

func (g *Group) gather(c *Call) error {
	f, inline := gathers, gatherInline
	if c.Kind == Allgather {
		f, inline = allgathers, allgatherInline
	}
	a := g.algorithms.choose(f, situation{g: g, bytes: c.length * g.all.size})
	_, merged, err := g.agree(c, c.ride(a == inline), mergeConcat)
	switch {
	case err != nil:
	case a == inline:
		copy(c.recv.Data, merged)
	default:
		g.moveBlocks(a, c.send.Data, c.recv.Data, equalBlocks(c.length), c.Root)
	}
	return err
}

// moveBlocks runs an algorithm that serves a collective and its v form.
func (g *Group) moveBlocks(a algorithm, send, recv []byte, b blocks, root int) {
	switch t := &g.all; a {
	case gatherDirect:
		t.gatherDirect(send, recv, b, root)
	case gatherTree:
		t.gatherTree(send, recv, b, root)
	case scatterDirect:
		t.scatterDirect(send, recv, b, root)
	case scatterTree:
		t.scatterTree(send, recv, b, root)
	case allgatherHosts:
		g.hosts.allgather(send, recv, b)
	case allgatherRing:
		t.allgatherRing(send, recv, b)
	case allgatherBruck:
		t.allgatherBruck(send, recv, b)
	}
}

func (g *Group) reduce(c *Call) error {
	f, inline := allreduces, allreduceInline
	switch c.Kind {
	case Reduce:
		f, inline = reduces, reduceInline
	case ReduceScatter:
		f, inline = reduceScatters, reduceScatterInline
	}
	a := g.algorithms.choose(f, situation{g: g, bytes: c.length, anyOrder: c.Op.Commutes()})
	_, merged, err := g.agree(c, c.ride(a == inline), mergeReduce)
	if err != nil {
		return err
	}
	switch t, r, send, recv := &g.all, g.reduction(c), c.send.Data, c.recv.Data; a {
	case allreduceInline, reduceInline:
		copy(recv, merged)
	case allreduceHosts:
		g.hosts.allreduce(r, send, recv)
	case allreduceHalving, allreduceDoubling:
		t.allreduceCube(r, send, recv, a == allreduceHalving)
	case reduceHosts:
		g.hosts.reduce(r, send, recv, c.Root)
	case reducePairwise:
		t.reducePairwise(r, send, recv, c.Root)
	case reduceTree:
		t.reduceTree(r, send, recv, c.Root)
	case reduceScatterInline:
		copy(recv, equalBlocks(len(recv)).of(merged, t.me))
	case reduceScatterPairwise:
		t.reduceScatterPairwise(r, send, recv, equalBlocks(len(recv)))
	case reduceScatterTree:
		t.reduceScatterTree(r, send, recv, equalBlocks(len(recv)))
	}
	return nil
}

// uneven runs the v collectives. The senders announce their lengths, each
// receiver checks them, and a second handshake shares the verdict.
func (g *Group) uneven(c *Call) error {
	if err := g.check(c); err != nil {
		return err
	}
	t, lengths := &g.all, g.announce(c)
	if g.failure != nil {
		return g.failure
	}
	b := c.accept(lengths, t.me)
	if err := g.check(c); err != nil {
		return err
	}
	s := situation{g: g, bytes: b.start(t.size), uneven: true}
	switch send, recv := c.send.Data, c.recv.Data; c.Kind {
	case Gatherv:
		g.moveBlocks(g.algorithms.choose(gathers, s), send, recv, b, c.Root)
	case Scatterv:
		g.moveBlocks(g.algorithms.choose(scatters, s), send, recv, b, c.Root)
	case Allgatherv:
		g.moveBlocks(g.algorithms.choose(allgathers, s), send, recv, b, none)
	case Alltoallv:
		t.alltoallPairwise(send, blocks{offsets: c.sendOffsets}, recv, b)
	}
	return nil
}

// wordSize is the size of a length on the wire.
const wordSize = 8

func wordAt(words []byte, i int) int { return int(binary.LittleEndian.Uint64(words[i*wordSize:])) }

// announce returns a word for each rank: the length of its block.
func (g *Group) announce(c *Call) []byte {
	t := &g.all
	if c.Kind == Gatherv || c.Kind == Allgatherv {
		return g.allgatherWord(len(c.send.Data))
	}
	out := g.scratch(t.size * wordSize)
	for rank := range len(c.sendOffsets) - 1 {
		binary.LittleEndian.PutUint64(out[rank*wordSize:], uint64(c.sendOffsets[rank+1]-c.sendOffsets[rank]))
	}
	if c.Kind == Scatterv {
		t.bcastTree(out, c.Root)
		return out
	}
	in := g.scratch(len(out))
	t.alltoallBruck(out, in)
	return in
}

func (g *Group) allgatherWord(word int) []byte {
	words := g.scratch(g.all.size * wordSize)
	binary.LittleEndian.PutUint64(words[g.all.me*wordSize:], uint64(word))
	g.all.bruck(words, equalBlocks(wordSize), none)
	return words
}

// accept checks the announced lengths against the counts and the receive buffer,
// and returns the blocks that they make.
func (c *Call) accept(lengths []byte, me int) blocks {
	size := len(lengths) / wordSize
	for rank := range len(c.recvOffsets) - 1 {
		if sent, want := wordAt(lengths, rank), c.recvOffsets[rank+1]-c.recvOffsets[rank]; sent != want {
			c.fail(lengthError(sent > want, "rank %d sends %d elements, but the count for it is %d",
				rank, c.layout.Count(sent), c.layout.Count(want)))
			break
		}
	}
	c.recvOffsets = appendSums(c.recvOffsets[:0], lengths)
	if c.Kind == Scatterv {
		c.fit(wordAt(lengths, me))
	} else if c.receives {
		c.fit(c.recvOffsets[size])
	}
	return blocks{offsets: c.recvOffsets}
}

// appendSums appends the offsets of blocks with the given lengths.
func appendSums(offsets []int, lengths []byte) []int {
	total := 0
	for i := range len(lengths) / wordSize {
		offsets = append(offsets, total)
		total += wordAt(lengths, i)
	}
	return append(offsets, total)
}
