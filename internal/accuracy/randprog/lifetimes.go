package randprog

// This file has the motifs about the lifetimes of communicators, memory and goroutines.

func (b *builder) newComm(name string) string {
	return b.get(name, "*mpi.Comm", "%s", b.pick("$c.Dup()", "$c.Split($c.Rank()/2, 0)"))
}

func privateComm(b *builder) {
	comm := b.newComm("private")
	use := func() { b.collective(comm) }
	free := func() { b.try("%s.Free()", comm) }
	deferUse := func() {
		b.literal("defer func() {\nif err := func() error {BODY}(); err != nil {\nlog.Fatal(err)\n}\n}()", use).pinned = true
	}
	deferFree := func() { b.pin("defer %s.Free()", comm) }
	switch {
	case b.has("use-after-comm-free"):
		b.oneOf(inTurn(use, free, use), func() { b.repeat(b.uniformCount(), inTurn(use, free)) })
	case b.has("deferred-free-first"):
		inTurn(deferUse, deferFree)()
	default:
		b.oneOf(inTurn(use, free), inTurn(deferFree, use, free), inTurn(deferFree, deferUse))
	}
}

// optOut splits off a communicator that some ranks don't join.
func optOut(b *builder) {
	idle := b.let("idle", "bool", "%s", b.pick("$c.Rank() == 0", "$c.Rank()%2 == 1", "$cfg.Leader"))
	color := b.let("color", "int", "0")
	b.when(idle, func() { b.do("%s = mpi.Undefined", color) })
	team := b.get("team", "*mpi.Comm", "$c.Split(%s, 0)", color)
	if b.has("nil-communicator") {
		b.collective(team)
	} else {
		b.when(b.pick(team+" != nil", color+" != mpi.Undefined", "!"+idle), func() { b.collective(team) })
	}
	b.try("%s.Free()", team)
}

func commPerRound(b *builder) {
	b.repeat(b.pick("$cfg.Steps", "25"), func() {
		comm := b.newComm("round")
		b.collective(comm)
		if !b.has("leak-in-loop") {
			b.try("%s.Free()", comm)
		}
	})
}

func allocation(b *builder) {
	buf := b.let("memory", "[]ELEM", "mpi.Alloc[ELEM](%s)", b.length())
	view := b.named("view", "[]ELEM", buf+"[1:]")
	free := func() { b.do("mpi.Free(%s)", buf) }
	deferFree := func() { b.pin("defer mpi.Free(%s)", buf) }
	use := func() { b.oneOf(func() { b.touch(view) }, func() { b.try("$c.Bcast(%s, 0)", view) }) }
	switch {
	case b.has("double-free"):
		b.oneOf(inTurn(use, free, free), inTurn(deferFree, use, free))
	case b.has("use-after-memory-free"):
		inTurn(use, free, use)()
	default:
		b.oneOf(inTurn(use, free), inTurn(deferFree, use))
	}
}

// goroutines runs collectives on two goroutines, each with a communicator, and then on the caller's.
func goroutines(b *builder) {
	first := b.get("first", "*mpi.Comm", "$c.Dup()")
	second := first
	if !b.has("shared-communicator") {
		second = b.get("second", "*mpi.Comm", "$c.Dup()")
	}
	var start string
	var join func()
	b.oneOf(func() {
		group := b.let("group", "*#Group", "new(#Group)")
		start, join = group+".Go(func() error {BODY})", func() { b.try("%s.Wait()", group) }
	}, func() {
		done := b.let("done", "chan error", "make(chan error, 2)")
		start, join = "go func() {\n"+done+" <- func() error {BODY}()\n}()", func() { b.try("errors.Join(<-%s, <-%[1]s)", done) }
	}, func() {
		wg := b.let("wg", "*sync.WaitGroup", "new(sync.WaitGroup)")
		start = wg + ".Go(func() {\nif err := func() error {BODY}(); err != nil {\nlog.Fatal(err)\n}\n})"
		join = func() { b.do("%s.Wait()", wg) }
	})
	b.literal(start, func() { b.collective(first) })
	b.literal(start, func() { b.collective(second) })
	if b.has("not-joined") {
		b.collective(first)
		join()
	} else {
		join()
		b.collective(first)
	}
	b.try("errors.Join(%s.Free(), %s.Free())", first, second)
}
