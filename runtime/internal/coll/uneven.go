package coll

import "encoding/binary"

// uneven runs the v collectives. The senders announce their lengths, each
// receiver checks them, and a second handshake shares the verdict.
func (g *Group) uneven(c *Call) error {
	t := &g.all
	lengths, err := g.announce(c)
	if err != nil {
		return err
	}
	b := c.accept(lengths, t.me)
	f, inline := gathers, gatherInline
	switch c.Kind {
	case Scatterv:
		f, inline = scatters, scatterInline
	case Allgatherv:
		f, inline = allgathers, allgatherInline
	case Alltoallv:
		if err = g.check(c); err == nil {
			t.alltoallPairwise(c.send.Data, blocks{offsets: c.sendOffsets}, c.recv.Data, b)
		}
		return err
	}
	a := g.algorithms.choose(f, situation{g: g, bytes: b.start(t.size), anyOrder: c.Kind == Scatterv})
	_, merged, err := g.handshake(c, c.ride(a == inline), mergeConcat)
	switch {
	case err != nil:
	case a == scatterInline:
		copy(c.recv.Data, b.of(merged, t.me))
	case a == inline:
		copy(c.recv.Data, merged)
	default:
		g.moveBlocks(a, c.send.Data, c.recv.Data, b, c.Root)
	}
	return err
}

// wordSize is the size of a length on the wire.
const wordSize = 8

func wordAt(words []byte, i int) int { return int(binary.LittleEndian.Uint64(words[i*wordSize:])) }

func appendWord(words []byte, word int) []byte {
	return binary.LittleEndian.AppendUint64(words, uint64(word))
}

// announce runs the first handshake, and returns a word for each rank: the
// length of its block. The words ride on the handshake if they fit.
func (g *Group) announce(c *Call) ([]byte, error) {
	t := &g.all
	row := t.size * wordSize
	mine, all := g.scratch(row)[:0], row
	if c.Kind == Gatherv || c.Kind == Allgatherv {
		mine = appendWord(mine, len(c.send.Data))
	}
	for rank := range len(c.sendOffsets) - 1 {
		mine = appendWord(mine, c.sendOffsets[rank+1]-c.sendOffsets[rank])
	}
	if c.Kind == Alltoallv {
		all *= t.size
	}
	if fitsHandshake(situation{g: g, bytes: all}) {
		_, words, err := g.handshake(c, mine, mergeConcat)
		if err == nil && c.Kind == Alltoallv {
			t.column(mine, words)
			words = mine
		}
		return words, err
	}
	if err := g.check(c); err != nil {
		return nil, err
	}
	words := g.scratch(row)
	switch c.Kind {
	case Scatterv:
		copy(words, mine)
		t.bcastTree(words, c.Root)
	case Alltoallv:
		t.alltoallBruck(mine, words)
	default:
		t.allgatherBruck(mine, words, equalBlocks(wordSize))
	}
	return words, g.failure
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
	if c.Kind == Scatterv && c.receives {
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
