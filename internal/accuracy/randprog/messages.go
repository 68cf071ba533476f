package randprog

// This file has the motifs that are made of blocking sends and receives.

func (b *builder) send(comm, buf, dest, tag string) {
	b.try(b.pick("%s.Send(%s, %s, %s)", "%s.Ssend(%s, %s, %s)", "mpi.WaitAll(%s.Isend(%s, %s, %s))"), comm, buf, dest, tag)
}

func (b *builder) recv(comm, buf, source, tag string) {
	if b.oneIn(4) {
		b.tryStatus("%s.Probe(%s, %s)", comm, source, tag)
	}
	b.tryStatus(b.pick("%s.Recv(%s, %s, %s)", "%s.Irecv(%s, %s, %s).Wait()"), comm, buf, source, tag)
}

// inTurn returns a function that runs the steps.
func inTurn(steps ...func()) func() {
	return func() {
		for _, step := range steps {
			step()
		}
	}
}

// ring passes a message to the right, with some ranks receiving first.
func ring(b *builder) {
	b.returnIf("$c.Size() < 2")
	n, tag := b.length(), b.tag()
	out, in := b.buffer("out", n), b.buffer("in", n)
	left, right := b.named("left", "int", b.unless("wrong-peer", rightPeer, leftPeer)), b.named("right", "int", rightPeer)
	send := func() { b.send("$c", out, right, tag) }
	recv := func() { b.recv("$c", in, left, b.unless("wrong-tag", tag+"+1", tag)) }
	switch {
	case b.has("send-cycle"):
		inTurn(send, recv)()
	case b.has("receive-cycle"):
		inTurn(recv, send)()
	default:
		b.either(b.pick("$c.Rank() == 0", "$c.Rank()%2 == 0", "$c.Rank() != 1"), inTurn(send, recv), inTurn(recv, send))
	}
}

// twoMessages sends two messages from the first rank to the last, and then all ranks meet.
func twoMessages(b *builder) {
	b.returnIf("$c.Size() < 2")
	private := b.get("private", "*mpi.Comm", "$c.Dup()")
	b.pin("defer %s.Free()", private)
	n, tag, last := b.length(), b.tag(), b.named("last", "int", "$c.Size()-1")
	out := b.buffer("out", n)
	in := b.buffer("in", n+b.unless("message-too-long", "-1", b.pick("", "+2")))
	send := func(tag string) func() { return func() { b.send(private, out, last, tag) } }
	recv := func(tag string) func() {
		return func() { b.recv(b.unless("wrong-communicator", "$c", private), in, b.pick("0", "mpi.AnySource"), tag) }
	}
	sends, recvs := inTurn(send(tag), send(tag+"+1")), inTurn(recv(tag), recv(tag+"+1"))
	switch {
	case b.has("tags-out-of-order"):
		recvs = inTurn(recv(tag+"+1"), recv(tag))
	case b.has("missing-send"):
		sends = send(tag)
	case b.has("missing-receive"):
		recvs = recv(tag)
	}
	b.when("$c.Rank() == 0", sends)
	if b.has("crosses-collective") {
		b.collective("$c")
	}
	b.when("$c.Rank() == "+last, recvs)
	b.collective("$c")
}

// funnel brings a size and a payload from every other rank to the first.
func funnel(b *builder) {
	tag := b.tag()
	senders := b.named("senders", "int", b.unless("wrong-message-count", b.pick("$c.Size()", "$c.Size()-2"), "$c.Size()-1"))
	b.either("$c.Rank() == 0", func() {
		b.repeat(senders, func() {
			size := b.let("size", "*int", "new(int)")
			status := b.get("status", "mpi.Status", "$c.Recv(%s, mpi.AnySource, %s)", size, tag)
			b.do("fmt.Println(%s.Source)", status)
			source := b.unless("payload-from-any-source", "mpi.AnySource", status+".Source")
			b.recv("$c", b.buffer("payload", "*"+size), source, tag+"+1")
		})
	}, func() {
		data := b.buffer("data", "$c.Rank()")
		b.send("$c", "len("+data+")", "0", tag)
		b.send("$c", data, "0", tag+"+1")
	})
	b.try("$c.Barrier()")
}

// typedMessage sends one kind of buffer and receives another with the same layout.
func typedMessage(b *builder) {
	b.returnIf("$c.Size() < 2")
	out := b.unless("bad-send-buffer",
		b.pick("[][]ELEM{{1}}", "map[int]ELEM{}", "[]*ELEM{new(ELEM)}", "#Loose{}"),
		b.pick("ELEM(1)", "[]ELEM{1}", "&[1]ELEM{1}"))
	in := b.unless("element-types-differ",
		b.pick("new(uint16)", "make([]uint64, 1)", "new(#Flat)"),
		b.pick("new(ELEM)", "make([]ELEM, 2)", "new([]ELEM)", "new([4]ELEM)"))
	tag := b.tag()
	b.when("$c.Rank() == 0", func() { b.send("$c", b.named("out", "any", out), "1", tag) })
	b.when("$c.Rank() == 1", func() { b.recv("$c", b.named("in", "any", in), "0", tag) })
}

// shift passes part of a line to the next rank, without wrapping around.
func shift(b *builder) {
	prev, next := b.let("prev", "int", "$c.Rank() - 1"), b.let("next", "int", "$c.Rank() + 1")
	edges := []func(){
		func() { b.when(prev+" < 0", func() { b.do("%s = mpi.ProcNull", prev) }) },
		func() { b.when(next+" == $c.Size()", func() { b.do("%s = mpi.ProcNull", next) }) },
	}
	if b.has("peer-out-of-range") {
		b.oneOf(edges...)
	} else {
		inTurn(edges...)()
	}
	var tag string
	switch {
	case b.has("tag-out-of-range"):
		tag = b.named("tag", "int", b.pick("-1", "mpi.MaxTag + 1", "mpi.MaxTag + $c.Size()"))
	case b.has("wildcard-on-send"):
		tag = b.named("tag", "int", "mpi.AnyTag")
	default:
		tag = b.tag()
	}
	line := b.buffer("line", "8")
	out := b.named("out", "[]ELEM", line+"[:4]")
	in := b.named("in", "[]ELEM", line+b.unless("buffers-overlap", b.pick("[3:7]", "[:4]"), "[4:]"))
	b.tryStatus("$c.Sendrecv(%s, %s, %s, %s, %s, %[3]s)", out, next, tag, in, prev)
}
