package coll

func (g *Group) dispatch(c *Call) error {
	if c.Folder != nil {
		return g.fold(c)
	}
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
	case Scan, Exscan:
		return g.scan(c)
	}
	return g.alltoall(c)
}

// disagree finds out why a handshake has failed. If only the types of empty buffers differ, it tries again.
func (g *Group) disagree(c *Call, payload []byte, how merge) (length int, merged []byte, err error) {
	if err := g.explain(c); err != nil {
		return 0, nil, err
	}
	c.untyped = true
	return g.handshake(c, payload, how)
}

// check is a handshake with no payload.
func (g *Group) check(c *Call) error {
	_, _, err := g.handshake(c, nil, mergeAny)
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
	length, merged, err := g.handshake(c, c.ride(isRoot && choose(c.length) == inline), mergeAny)
	if err != nil {
		return err
	}
	data := c.send.Data
	if c.receives {
		data = c.room(length)
	} else if c.Kind == Scatter {
		data = nil
	}
	switch a := choose(length); a {
	case bcastInline:
		if !isRoot {
			copy(data, merged)
		}
		g.extendStreak(c, length)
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
	return nil
}

func (g *Group) gather(c *Call) error {
	f, inline := gathers, gatherInline
	if c.Kind == Allgather {
		f, inline = allgathers, allgatherInline
	}
	a := g.algorithms.choose(f, situation{g: g, bytes: c.length * g.all.size})
	_, merged, err := g.handshake(c, c.ride(a == inline), mergeConcat)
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
	_, merged, err := g.handshake(c, c.ride(a == inline), mergeReduce)
	if err != nil {
		return err
	}
	switch t, r, send, recv := &g.all, g.reduction(c), c.send.Data, c.recv.Data; a {
	case allreduceInline, reduceInline:
		copy(recv, merged)
	case reduceScatterInline:
		copy(recv, equalBlocks(len(recv)).of(merged, t.me))
	case reduceScatterPairwise:
		t.reduceScatterPairwise(r, send, recv, equalBlocks(len(recv)))
	case reduceScatterTree:
		t.reduceScatterTree(r, send, recv, equalBlocks(len(recv)))
	default:
		g.reduceSegments(c, a)
	}
	return nil
}

// segmentMax is how much is reduced at a time, which bounds the memory to work in.
const segmentMax = 4 << 20

// reduceSegments runs an algorithm whose result is as long as what each rank gives.
func (g *Group) reduceSegments(c *Call, a algorithm) {
	t, r, step := &g.all, g.reduction(c), max(segmentMax/c.unit, 1)*c.unit
	for start := 0; start < c.length && g.failure == nil; start += step {
		end := min(start+step, c.length)
		send, recv := c.send.Data[start:end], []byte(nil)
		if c.receives {
			recv = c.recv.Data[start:end]
		}
		switch a {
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
		case scanDoubling:
			t.scan(r, send, recv, c.Kind == Exscan)
		}
		g.releaseScratch()
	}
}

func (g *Group) scan(c *Call) error {
	t, exclusive := &g.all, c.Kind == Exscan
	a := g.algorithms.choose(scans, situation{g: g, bytes: c.length * t.size})
	_, merged, err := g.handshake(c, c.ride(a == scanInline), mergeConcat)
	switch recv := c.recv.Data; {
	case err != nil:
	case a == scanDoubling:
		g.reduceSegments(c, a)
	case c.receives:
		last, b := t.me, equalBlocks(c.length)
		if exclusive {
			last--
		}
		copy(recv, merged)
		for rank := 1; rank <= last; rank++ {
			c.kernel(recv, recv, b.of(merged, rank))
		}
	}
	return err
}

func (g *Group) alltoall(c *Call) error {
	t, each := &g.all, equalBlocks(c.length/g.all.size)
	a := g.algorithms.choose(alltoalls, situation{g: g, bytes: c.length * t.size})
	_, merged, err := g.handshake(c, c.ride(a == alltoallInline), mergeConcat)
	switch send, recv := c.send.Data, c.recv.Data; {
	case err != nil:
	case a == alltoallInline:
		t.column(recv, merged)
	case a == alltoallBruck:
		t.alltoallBruck(send, recv)
	default:
		t.alltoallPairwise(send, each, recv, each)
	}
	return err
}
