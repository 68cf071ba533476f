package randprog

// This file has the motifs that are made of nonblocking calls.

func (b *builder) write(buf string) {
	b.do(b.pick("%s[0] = 1", "%s[1]++", "clear(%s)", "copy(%s, []ELEM{1, 2})", "slices.Reverse(%s)",
		"for i := range %s {\n%[1]s[i] *= 2\n}"), buf)
}

func (b *builder) read(buf string) {
	b.do(b.pick("fmt.Println(%s[0])", "fmt.Println(slices.Max(%s))", "fmt.Println(%s)", "copy(make([]ELEM, 2), %s)",
		"for _, x := range %s {\nfmt.Println(x)\n}"), buf)
}

func (b *builder) touch(buf string) { b.oneOf(func() { b.write(buf) }, func() { b.read(buf) }) }

// sendBuffer defines a buffer of eight elements, and returns it with a function that releases it.
func (b *builder) sendBuffer() (buf string, release func()) {
	switch {
	case b.has("freed-in-flight") || !b.faulty && b.oneIn(4):
		buf = b.let("out", "[]ELEM", "mpi.Alloc[ELEM](8)")
		return buf, func() { b.do("mpi.Free(%s)", buf) }
	case b.has("pooled-in-flight") || !b.faulty && b.oneIn(4):
		pool := b.let("pool", "*sync.Pool", "&sync.Pool{New: func() any { return make([]ELEM, 8) }}")
		buf = b.let("out", "[]ELEM", "%s.Get().([]ELEM)", pool)
		return buf, func() { b.do("%s.Put(%s)", pool, buf) }
	}
	return b.buffer("out", "8"), func() {}
}

// A requestSet keeps requests in one of the usual ways.
type requestSet struct {
	*builder
	list     string   // a slice, or else
	separate []string // one variable each
}

func (s *requestSet) start(format string, args ...any) {
	if s.list == "" {
		s.separate = append(s.separate, s.let("req", "*mpi.Request", format, args...))
		return
	}
	s.do(s.list+" = append("+s.list+", "+format+")", args...)
}

func (s *requestSet) wait() {
	if s.list == "" {
		for _, req := range s.separate {
			s.tryStatus("%s.Wait()", req)
		}
		return
	}
	waitAny := func() { s.do("%s", checked("_, _, err", "mpi.WaitAny("+s.list+"...)")) }
	if s.has("single-wait-any") {
		waitAny()
		return
	}
	s.oneOf(
		func() { s.try("mpi.WaitAll(%s...)", s.list) },
		func() { s.repeat("len("+s.list+")", waitAny) },
		func() {
			s.loop("req", "*mpi.Request", "_, %[1]s := range "+s.list, func(req string) { s.tryStatus("%s.Wait()", req) })
		},
	)
}

// exchange trades ghost cells with both neighbours while it works on the interior.
func exchange(b *builder) {
	left, right := b.neighbours()
	tag := b.tag()
	out, release := b.sendBuffer()
	line := b.buffer("line", "24")
	lower, interior := b.let("lower", "[]ELEM", "%s[:8]", line), b.let("interior", "[]ELEM", "%s[8:16]", line)
	upper := b.let("upper", "[]ELEM", "%s%s", line, b.unless("receives-overlap", b.pick("[:8]", "[7:15]"), "[16:]"))
	set := &requestSet{builder: b}
	if b.oneIn(2) && !b.has("overwritten") || b.has("single-wait-any") {
		set.list = b.let("reqs", "[]*mpi.Request", "nil")
	}
	set.start("$c.Irecv(%s, %s, %s)", lower, left, tag)
	set.start("$c.Irecv(%s, %s, %s+1)", upper, right, tag)
	set.start("$c.Isend(%s, %s, %s)", out, right, tag)
	switch {
	case b.has("dropped"):
		b.do("%s$c.Isend(%s, %s, %s+1)", b.pick("", "_ = "), out, left, tag)
	case b.has("overwritten"):
		b.do("%s = $c.Isend(%s, %s, %s+1)", set.separate[2], out, left, tag)
	default:
		set.start("$c.Isend(%s, %s, %s+1)", out, left, tag)
	}
	b.read(out)
	if b.has("receives-overlap") {
		b.do("fmt.Println(len(%s))", interior)
	} else {
		b.write(interior)
	}
	switch {
	case b.has("send-buffer-written"):
		b.write(out)
	case b.has("receive-buffer-touched"):
		b.touch(b.pick(lower, upper, line))
	case b.has("freed-in-flight", "pooled-in-flight"):
		release()
		set.wait()
		return
	case b.has("return-before-wait"):
		b.returnIf(b.pick("$cfg.Extra", "$cfg.Leader", "$c.Rank() > 0"))
	}
	set.wait()
	if !b.has("dropped", "overwritten", "single-wait-any") { // where this would be a second fault
		b.write(out)
		b.touch(line)
	}
	release()
}

// backgroundReduction overlaps a reduction with local work, if a setting says so.
func backgroundReduction(b *builder) {
	n := b.length()
	send, recv, other := b.buffer("send", n), b.buffer("recv", n), b.buffer("other", n)
	overlap := b.let("overlap", "bool", "%s", b.uniformTrue())
	req := b.let("req", "*mpi.Request", "nil")
	b.when(overlap, func() { b.do("%s = $c.%s(%s, %s, mpi.Sum)", req, b.pick("Iallreduce", "Iscan"), send, recv) })
	b.write(other)
	if b.has("reduction-touched") {
		b.oneOf(func() { b.write(send) }, func() { b.touch(recv) })
	}
	wait := func() { b.tryStatus("%s.Wait()", req) }
	if b.has("conditional-wait") {
		b.when(b.pick("!$cfg.Extra", "$cfg.Leader", "$c.Rank() == 0"), wait)
		return
	}
	b.oneOf(wait, func() { b.when(overlap, wait) }, func() { b.when(req+" != nil", wait) })
	b.touch(recv)
}
