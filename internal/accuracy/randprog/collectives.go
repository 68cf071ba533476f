package randprog

import "fmt"

// This file has the motifs that are made of blocking collectives.

func guardedCollective(b *builder) {
	b.when(b.divergentCond(), func() { b.do(`fmt.Println("progress")`) })
	b.when(b.cond(), func() { b.collective("$c") })
}

// bothBranches makes the same two collectives on either side of a divergent branch.
func bothBranches(b *builder) {
	first, second := b.twoCollectives("$c")
	other := first
	switch {
	case b.has("kind-differs"):
		other = second
	case b.has("root-differs"):
		first, other = "$c.Bcast(new(ELEM), 0)", "$c.Bcast(new(ELEM), "+b.named("root", "int", "$c.Size()-1")+")"
	case b.has("op-differs"):
		first, other = "$c.Allreduce(1, new(int), mpi.Min)", "$c.Allreduce(1, new(int), "+b.named("op", "mpi.Op", "mpi.Max")+")"
	case b.has("barrier-tag-differs"):
		first, other = `$c.BarrierTag("a")`, "$c.BarrierTag("+b.named("name", "string", `"b"`)+")"
	}
	calls := func(x, y string) func() {
		return func() {
			b.try("%s", x)
			b.try("%s", y)
		}
	}
	then, otherwise := calls(first, second), calls(other, second)
	if b.has("order-differs") {
		otherwise = calls(second, first)
	}
	if cond := b.divergentCond(); b.oneIn(3) {
		b.when(cond, then)
		b.when("!("+cond+")", otherwise)
	} else {
		b.either(cond, then, otherwise)
	}
}

func countedLoop(b *builder) {
	count := b.uniformCount
	if b.faulty {
		count = b.divergentCount
	}
	work := b.let("work", "int", "0")
	b.repeat(b.divergentCount(), func() { b.do("%s++", work) })
	b.repeat(count(), func() { b.collective("$c") })
	b.do("fmt.Println(%s)", work)
}

func earlyExit(b *builder) {
	exit := b.pick(`RETURN errors.New("impossible")`, `panic("impossible")`, `log.Fatal("impossible")`, "$c.Abort(3)")
	b.do("if %s > 1000 {\n%s\n}", b.divergentCount(), exit)
	b.returnIf(b.cond())
	b.collective("$c")
}

func convergence(b *builder) {
	local := b.let("local", "float64", "float64(1 + 7*$c.Rank())")
	b.repeat(b.pick("20", "10*$cfg.Steps"), func() {
		b.do("%s /= 2", local)
		global := b.get("global", "float64", "mpi.AllreduceValue($c, %s, mpi.Max)", local)
		b.do("fmt.Println(%s)", global)
		b.pin("if %s < 0.1 {\nbreak\n}", b.unless("local-residual", local, global))
	})
}

// recoveredError logs an error of some ranks and goes on, which is safe once all ranks agree on it.
func recoveredError(b *builder) {
	problem := b.let("problem", "error", "nil")
	b.when(b.divergentCond(), func() { b.do(`%s = errors.New("bad cell")`, problem) })
	b.literal("if err := func() error {BODY}(); err != nil {\nlog.Print(err)\n}", func() {
		b.try(b.unless("swallowed-error", "%s", "$c.Agree(%s)"), problem)
		b.collective("$c")
	})
	b.try(`$c.BarrierTag("recovered")`)
}

func teams(b *builder) {
	color := b.let("color", "int", "%s", b.pick("$c.Rank() % 2", "min($c.Rank(), 1)", "2 * $c.Rank() / $c.Size()"))
	team := b.get("team", "*mpi.Comm", "$c.Split(%s, $c.Rank())", color)
	b.when(color+b.pick(" == 0", " != 0"), func() { b.collective(b.unless("parent-under-color", "$c", team)) })
	b.try("%s.Free()", team)
}

func mapOrder(b *builder) {
	timers := b.let("timers", "map[string]ELEM", `map[string]ELEM{"solve": 3, "halo": 2, "output": 1}`)
	header := b.unless("map-order",
		b.pick("%[1]s := range "+timers, "%[1]s := range maps.Keys("+timers+")"),
		"_, %[1]s := range slices.Sorted(maps.Keys("+timers+"))")
	b.loop("name", "string", header, func(name string) {
		b.try(b.pick("$c.BarrierTag(%s)", "$c.Allreduce("+timers+"[%s], new(ELEM), mpi.Sum)"), name)
	})
}

func lazySetup(b *builder) {
	ready := b.let("ready", "bool", "false")
	b.when(b.cond(), func() { b.do("%s = true", ready) })
	b.repeat(b.uniformCount(), func() {
		b.when("!"+ready, func() {
			b.collective("$c")
			b.do("%s = true", ready)
		})
	})
}

// rootedCall gathers on a root.
func rootedCall(b *builder) {
	root := b.named("root", "int", b.unless("root-out-of-range",
		b.pick("$c.Size()", "-1", "2*$c.Size()-1"), b.pick("0", "$c.Size()-1", "$c.Size()/2")))
	n := b.length()
	mine, all := b.buffer("mine", n), b.let("all", "[]ELEM", "nil")
	total := b.unless("gather-length", b.pick(n, "$c.Size()", n+"*$c.Size()-1"), n+"*$c.Size()")
	b.when("$c.Rank() == "+root, func() { b.do("%s = make([]ELEM, %s)", all, total) })
	b.try(b.pick("$c.Gather(%s, %s, %s)", "$c.Scatter(%[2]s, %[1]s, %[3]s)"), mine, all, root)
}

func reduction(b *builder) {
	n := b.length()
	op := b.named("op", "mpi.Op", b.unless("unsuitable-op", b.pick("mpi.And", "mpi.Or"), b.pick("mpi.Sum", "mpi.Min")))
	send := b.buffer("send", n)
	recv := send
	switch {
	case b.has("nil-buffer"):
		recv = b.named("recv", "any", b.pick("nil", "(*[]ELEM)(nil)"))
	case b.has("reduction-length"):
		recv = b.buffer("recv", n+b.pick("-1", "/2"))
	case b.oneIn(2):
		recv = b.buffer("recv", n)
	}
	b.try("$c.%s(%s, %s, %s)", b.pick("Allreduce", "Scan"), send, recv, op)
}

// sharedValue broadcasts one of many kinds of buffer.
func sharedValue(b *builder) {
	buffers := []struct{ typ, value, right, wrong string }{
		{"ELEM", "ELEM(1)", "&%s", "%s"},
		{"*ELEM", "new(ELEM)", "%s", "&%s"},
		{"[3]ELEM", "[3]ELEM{}", "&%s", "%s"},
		{"string", `"title"`, "&%s", "%s"},
		{"#Flat", "#Flat{ID: 1}", "&%s", "%s"},
		{"*#Loose", "&#Loose{Position: []float64{1}}", "%s.Position", "%s"},
		{"[][]ELEM", "[][]ELEM{{1}, {2}}", "%s[0]", "%s"},
		{"[]*#Flat", "[]*#Flat{{ID: 1}}", "%s[0]", "%s"},
		{"any", "new(ELEM)", "%s", "&%s"},
		{"map[int][]ELEM", "map[int][]ELEM{0: {1}}", "%s[0]", "&%s"},
	}
	buf := buffers[b.IntN(len(buffers))]
	value := b.let("value", buf.typ, "%s", buf.value)
	arg := b.named("buf", "any", fmt.Sprintf(b.unless("bad-receive-buffer", buf.wrong, buf.right), value))
	b.try(b.pick("$c.Bcast(%s, 0)", "mpi.WaitAll($c.Ibcast(%s, 0))"), arg)
}
