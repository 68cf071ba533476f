package randprog

import (
	"fmt"
	"strconv"
)

// phase adds a call of a motif, inside the given number of contexts. The fault may be nil.
func (b *builder) phase(motif func(*builder), fault *Fault, contexts int) {
	b.call(b.nest(motif, fault, contexts, true), "$c")
}

// nest returns a function that runs a motif inside contexts, none of which keeps a fault from showing
// on four ranks with -extra. So the communicator is halved at most once.
func (g *generator) nest(motif func(*builder), fault *Fault, contexts int, mayHalve bool) *function {
	return g.function(func(b *builder) {
		if contexts == 0 {
			b.faulty = fault != nil
			motif(b)
			return
		}
		inner := func() { b.call(g.nest(motif, fault, contexts-1, mayHalve), "$c") }
		derived := func(call string, mayHalve bool) {
			comm := b.get("sub", "*mpi.Comm", "%s", call)
			b.pin("defer %s.Free()", comm)
			b.call(g.nest(motif, fault, contexts-1, mayHalve), comm)
		}
		b.oneOf(
			func() { b.when(b.uniformTrue(), inner) },
			func() { b.repeat(b.uniformCount(), inner) },
			func() { derived("$c.Dup()", mayHalve) },
			func() {
				if mayHalve && (fault == nil || fault.trait != wide) {
					derived(b.pick("$c.Split($c.Rank()%2, $c.Rank())", "$c.Split($c.Rank()/2, 0)"), false)
				} else {
					derived("$c.Split(0, $c.Size()-$c.Rank())", mayHalve)
				}
			},
		)
	})
}

// named returns expr or a new variable that holds it.
func (b *builder) named(name, typ, expr string) string {
	if b.oneIn(3) {
		return expr
	}
	return b.let(name, typ, "%s", expr)
}

// uniformCount returns an int of at least 2 that is the same on all ranks of $c.
func (b *builder) uniformCount() (expr string) {
	b.oneOf(
		func() {
			expr = b.named("count", "int", b.pick("2", "3", "$cfg.Steps", "$c.Size()+1", "len(os.Args)+1"))
		},
		func() {
			expr = b.get("count", "int", "mpi.AllreduceValue($c, 2+$c.Rank()%%2, %s)", b.pick("mpi.Max", "mpi.Min"))
		},
		func() { expr = b.get("count", "int", "mpi.BcastValue($c, 2+rand.IntN(2), 0)") },
		func() {
			expr = b.let("count", "int", "2 + $c.Rank()%%2")
			b.try(b.pick("$c.Bcast(&%s, $c.Size()-1)", "$c.Allreduce(&%s, &%[1]s, mpi.Max)"), expr)
		},
		func() {
			all := b.let("all", "[]int", "make([]int, $c.Size())")
			b.try("$c.Allgather($c.Rank()+2, %s)", all)
			expr = all + "[0]"
		},
	)
	return expr
}

// divergentCount returns an int of at least 1 that is larger on some ranks of $c than on others.
func (b *builder) divergentCount() (expr string) {
	b.oneOf(
		func() { expr = b.named("mine", "int", b.pick("$c.Rank()+1", "$c.Size()-$c.Rank()", "$cfg.Share")) },
		func() { expr = "len(" + b.let("items", "[]ELEM", "make([]ELEM, 1+$c.Rank()%%2)") + ")" },
		func() {
			expr = b.let("prefix", "int", "0")
			b.try("$c.Scan(1, &%s, mpi.Sum)", expr)
		},
		func() {
			expr = b.let("atRoot", "int", "1")
			b.try("$c.Reduce(2, &%s, mpi.Max, 0)", expr)
		},
		func() {
			expr = b.let("theirs", "int", "0")
			b.tryStatus("$c.Sendrecv($c.Rank()+1, %s, 0, &%s, %s, 0)", rightPeer, expr, leftPeer)
		},
	)
	return expr
}

// uniformTrue returns a condition that is the same on all ranks of $c, and true on several ranks with -extra.
func (b *builder) uniformTrue() string {
	if b.oneIn(2) {
		return b.named("enabled", "bool", b.uniformCount()+" > 1")
	}
	return b.named("enabled", "bool", b.pick("$cfg.Extra", "$c.Size() > 1", "$cfg.Steps > 0 && $cfg.Extra"))
}

// uniformCond returns a condition that is the same on all ranks of $c.
func (b *builder) uniformCond() string {
	if b.oneIn(3) {
		return b.get("vote", "bool", "mpi.AllreduceValue($c, %s, %s)", b.divergentCond(), b.pick("mpi.And", "mpi.Or"))
	}
	return b.pick("(", "!(") + b.uniformTrue() + ")"
}

// divergentCond returns a condition that differs between the ranks of $c.
func (b *builder) divergentCond() (expr string) {
	b.oneOf(
		func() { expr = b.pick("$c.Rank() == 0", "$c.Rank()%2 == 1", "$c.Rank() == $c.Size()-1", "$cfg.Leader") },
		func() { expr = b.pick("$c.Rank() != 0", "$c.Rank() < $c.Size()/2", "$cfg.Extra && $c.Rank() > 0") },
		func() { expr = b.divergentCount() + " > 1" },
		func() {
			b.unseen = b.unseen || b.faulty
			outside := b.pick("rand.IntN(2) == 0", "time.Now().UnixMicro()%2 == 0", "os.Getpid()%2 == 0")
			expr = b.let("chance", "bool", "%s", outside)
		},
	)
	return b.named("special", "bool", expr)
}

// cond returns a uniform condition, or a divergent one in a faulty motif.
func (b *builder) cond() string {
	if b.faulty {
		return b.divergentCond()
	}
	return b.uniformCond()
}

const (
	leftPeer  = "($c.Rank()+$c.Size()-1)%$c.Size()"
	rightPeer = "($c.Rank()+1)%$c.Size()"
)

func (b *builder) neighbours() (left, right string) {
	return b.named("left", "int", leftPeer), b.named("right", "int", rightPeer)
}

// tag returns a tag that no other motif uses, and whose successor none uses either.
func (b *builder) tag() string { return b.named("tag", "int", strconv.Itoa(2*b.next())) }

// buffer defines a slice of the given length.
func (b *builder) buffer(name, length string) string {
	return b.let(name, "[]ELEM", "make([]ELEM, %s)", length)
}

func (b *builder) length() string { return strconv.Itoa(4 + b.IntN(12)) }

// collectiveCalls are calls with different kinds, given a communicator.
var collectiveCalls = []string{
	"%s.Barrier()",
	"%s.Bcast(make([]ELEM, 3), 0)",
	"%s.Allreduce(ELEM(1), new(ELEM), mpi.Sum)",
	"%s.Reduce(ELEM(1), new(ELEM), mpi.Max, 0)",
	"%s.Scan(ELEM(1), new(ELEM), mpi.Sum)",
	"%s.Gather(ELEM(1), new([]ELEM), 0)",
	"%s.Allgather(ELEM(1), new([]ELEM))",
	"%s.Agree(nil)",
	"mpi.WaitAll(%s.Ibarrier())",
}

// twoCollectives returns calls of two different collectives.
func (b *builder) twoCollectives(comm string) (first, second string) {
	order := b.Perm(len(collectiveCalls))
	return fmt.Sprintf(collectiveCalls[order[0]], comm), fmt.Sprintf(collectiveCalls[order[1]], comm)
}

// collective adds a collective call on comm.
func (b *builder) collective(comm string) {
	call, _ := b.twoCollectives(comm)
	b.try("%s", call)
}
