package accuracy

import (
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
)

// This file makes a program of each pair of accesses to a window under each kind of ordering,
// as the RMARaceBench suite does for C. Their labels follow from the definition of a race.

// A windowAccess is a statement that uses the element AT of rank 1, with the buffer BUF.
type windowAccess struct {
	name, code                     string
	writes, atomic, plain, instant bool
	fills                          bool // its buffer
}

var windowAccesses = []windowAccess{
	{name: "put", code: "check(w.Put(BUF, 1, AT))", writes: true},
	{name: "get", code: "check(w.Get(BUF, 1, AT))", fills: true},
	{name: "accumulate", code: "check(w.Accumulate(BUF, mpi.Sum, 1, AT))", writes: true, atomic: true},
	{name: "peek", code: "check(w.GetAccumulate(nil, BUF, mpi.NoOp, 1, AT))", atomic: true, fills: true},
	{name: "fetch", code: "keep(w.FetchAndOp(1, mpi.Sum, 1, AT))", writes: true, atomic: true, instant: true},
	{name: "swap", code: "keep(w.CompareAndSwap(0, 1, 1, AT))", writes: true, atomic: true, instant: true},
	{name: "load", code: "keep(w.Local()[AT], nil)", plain: true, instant: true},
	{name: "store", code: "w.Local()[AT] = 77", writes: true, plain: true, instant: true},
}

// An ordering is the statements around the accesses FIRST and SECOND. Those
// after "A " and "B " are only for the ranks that make the two.
type ordering struct {
	name, steps      string
	orders, complete bool // the second access follows the first's start, or its completion
}

const (
	fence   = "check(w.Fence());"
	barrier = "check(world.Barrier());"
	message = "A check(world.Send(0, b, 0)); B keep(world.Recv(new(int), a, 0));"
)

func fenced(between string) string { return fence + "A FIRST;" + between + "B SECOND;" + fence }

func lockedAll(between string) string {
	return "check(w.LockAll()); A FIRST;" + between + "B SECOND; check(w.UnlockAll());"
}

func locked(first, between, second string) string {
	return "A check(w." + first + "(1)); A FIRST; A check(w.Unlock(1));" + between + "B check(w." + second + "(1)); B SECOND; B check(w.Unlock(1));"
}

var (
	betweenRanks = []ordering{
		{"one_epoch", fenced(""), false, false},
		{"fence", fenced(fence), true, true},
		{"barrier", fenced(barrier), true, false},
		{"flush_only", lockedAll("A check(w.Flush(1));"), false, false},
		{"flush_barrier", lockedAll("A check(w.FlushAll());" + barrier), true, true},
		{"message", lockedAll(message), true, false},
		{"flush_message", lockedAll("A check(w.Flush(1));" + message), true, true},
		{"exclusive", locked("Lock", "", "Lock"), true, true},
		{"mixed", locked("RLock", "", "Lock"), true, true},
		{"shared", locked("RLock", "", "RLock"), false, false},
		{"shared_barrier", locked("RLock", barrier, "RLock"), true, true},
	}
	withinRank = []ordering{
		{"alone", fenced(""), true, false},
		{"alone_fence", fenced(fence), true, true},
		{"alone_flush", lockedAll("A check(w.Flush(1));"), true, true},
		{"alone_wrong_flush", lockedAll("A check(w.Flush(2));"), true, false},
		{"alone_relock", locked("RLock", "", "RLock"), true, true},
	}
	// bufferUses go where a second access would, and use the first's buffer.
	bufferUses = []windowAccess{
		{name: "read", code: "keep(x[0], nil)", plain: true},
		{name: "write", code: "x[0] = 77", writes: true, plain: true},
		{name: "send", code: "check(w.Put(x, 1, 1))"},
		{name: "fill", code: "check(w.Get(x, 1, 1))", writes: true},
	}
)

// A pair is two accesses, by the ranks a and b.
type pair struct {
	ordering
	first, second windowAccess
	a, b, at      int // at is the second's element, where the first's is 0
	racy          bool
}

func pairs() (all []pair) {
	add := func(p pair, conflict bool) {
		p.racy = conflict && !p.complete && !(p.orders && p.first.instant)
		all = append(all, p)
	}
	for _, first := range windowAccesses {
		for _, second := range windowAccesses {
			conflict := (first.writes || second.writes) && !(first.atomic && second.atomic)
			p := pair{first: first, second: second, a: oneIf(first.plain), b: 2 - oneIf(second.plain)}
			if p.a == p.b {
				continue
			}
			for _, p.ordering = range betweenRanks {
				add(p, conflict)
			}
			add(pair{ordering{name: "apart", steps: fenced("")}, first, second, p.a, p.b, 1, false}, false)
			p.a, p.b = 1, 1
			for _, p.ordering = range withinRank {
				add(p, conflict)
			}
		}
		for _, use := range bufferUses {
			for _, o := range withinRank {
				if !first.instant {
					add(pair{ordering: o, first: first, second: use}, first.fills || use.writes)
				}
			}
		}
	}
	return all
}

func (p pair) String() string { return p.first.name + "_" + p.second.name + "_" + p.name }

// unseen reports whether the runtime can't notice the pair's race, since a plain load has no effect.
func (p pair) unseen() bool {
	return p.first.plain && !p.first.writes || p.second.plain && !p.second.writes
}

// body returns the statements of a function of the communicator world.
func (p pair) body() string {
	var text strings.Builder
	fmt.Fprintf(&text, "const a, b = %d, %d\nx, y := []int{3}, []int{4}\n_, _ = x, y\nw, err := mpi.NewWindow[int](world, 2)\ncheck(err)\n", p.a, p.b)
	mark := strings.Repeat(" // BUG: window", oneIf(p.racy))
	accesses := strings.NewReplacer(
		"FIRST", strings.NewReplacer("BUF", "x", "AT", "0").Replace(p.first.code)+mark,
		"SECOND", strings.NewReplacer("BUF", "y", "AT", fmt.Sprint(p.at)).Replace(p.second.code)+mark)
	for step := range strings.SplitSeq(strings.TrimSuffix(p.steps, ";"), ";") {
		step = accesses.Replace(strings.TrimSpace(step))
		if who, rest, _ := strings.Cut(step, " "); who == "A" || who == "B" {
			step = fmt.Sprintf("if world.Rank() == %s {\n%s\n}", strings.ToLower(who), rest)
		}
		text.WriteString(step + "\n")
	}
	return text.String() + "check(w.Free())\n"
}

const (
	pairPreamble = `package main

import "github.com/mpivet/mpivet/runtime/mpi"

var kept any

func keep[T any](v T, err error) { kept = v; check(err) }
`
	pairMain = `
func check(err error) {
if err != nil {
panic(err)
}
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
if world.Size() < 3 {
return nil
}
%sreturn nil
}
`
)

// Pairs returns a program for each pair of accesses to a window under each kind of ordering.
func Pairs() (programs []*Program) {
	for _, p := range pairs() {
		folder := "good/"
		if p.racy {
			folder = "bad/"
		}
		program := newProgram(folder+p.String(), randprog.Files{"main.go": fmt.Appendf([]byte(pairPreamble), pairMain, p.body())})
		program.unseen = p.unseen()
		programs = append(programs, program)
	}
	return programs
}
