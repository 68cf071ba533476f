package coll_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mpivet/mpivet/internal/catalog"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// compose takes a word as the map x -> hi*x + lo. It is associative and does not commute.
func compose(a, b uint64) uint64 {
	return uint64(uint32(a>>32)*uint32(b>>32))<<32 | uint64(uint32(b>>32)*uint32(a)+uint32(b))
}

var composeOp = mpi.NewOp("compose", compose)

// A trial is one call, with what the sequential reference needs. All ranks make the same one.
type trial struct {
	*mpi.Comm
	seed        uint64
	n, root     int // n is the elements in a block
	op          mpi.Op
	combine     func(a, b uint64) uint64
	nonblocking bool
	local       *rand.Rand // for what ranks need not agree on
}

// input returns the first n words of a rank's data.
func (t *trial) input(rank, n int) []uint64 {
	words, source := make([]uint64, n), rand.NewPCG(t.seed, uint64(rank))
	for i := range words {
		words[i] = source.Uint64() | 1<<32 // an odd factor forgets nothing
	}
	return words
}

// fold combines n words of each of the first ranks.
func (t *trial) fold(ranks, n int) []uint64 {
	sum := t.input(0, n)
	for rank := 1; rank < ranks; rank++ {
		for i, word := range t.input(rank, n) {
			sum[i] = t.combine(sum[i], word)
		}
	}
	return sum
}

// counts returns the lengths of the blocks that a rank deals out. Some uneven ones are empty.
func (t *trial) counts(rank int, uneven bool) []int {
	counts, source := slices.Repeat([]int{t.n}, t.Size()), rand.New(rand.NewPCG(uint64(rank), t.seed))
	for i := range counts {
		if uneven {
			counts[i] = min(source.IntN(4), 1) * source.IntN(2*t.n+1)
		}
	}
	return counts
}

func total(counts []int) (n int) {
	for _, count := range counts {
		n += count
	}
	return n
}

// check makes the call that suits t.nonblocking, with some kind of receive buffer, and compares.
// want is nil where the call has no receive buffer.
func (t *trial) check(send, want []uint64, inPlace bool, do func(recv any) error, start func(recv any) *mpi.Request) error {
	got, sent := make([]uint64, len(want)), slices.Clone(send)
	var recv any = got
	switch choice := t.local.IntN(3); {
	case want == nil:
		recv = nil
	case choice == 0 && inPlace:
		got, recv, sent = send[:len(want)], send, send
	case choice == 1:
		got, recv = make([]uint64, t.local.IntN(2*len(want)+1)), &got
	}
	var err error
	if t.nonblocking {
		err = wait(start(recv))
	} else {
		err = do(recv)
	}
	switch {
	case err != nil:
		return err
	case !slices.Equal(got, want):
		return fmt.Errorf("rank %d got a wrong result in a %T", t.Rank(), recv)
	case !slices.Equal(send, sent):
		return fmt.Errorf("rank %d's send buffer changed", t.Rank())
	}
	return nil
}

func (t *trial) atRoot(words []uint64) []uint64 {
	if t.Rank() != t.root {
		return nil
	}
	return words
}

// maybe returns counts, or sometimes nil if the runtime can find them out.
func (t *trial) maybe(counts []int, recv any) []int {
	if _, fixed := recv.([]uint64); !fixed && t.local.IntN(2) == 0 {
		return nil
	}
	return counts
}

func (t *trial) barrier() error {
	if t.nonblocking {
		return wait(t.Ibarrier())
	}
	return t.Barrier()
}

func (t *trial) bcast() error {
	want := t.input(t.root, t.n*t.Size())
	fill := func(buf any) any {
		if resizable, ok := buf.(*[]uint64); ok && t.Rank() == t.root {
			*resizable = slices.Clone(want)
		} else if t.Rank() == t.root {
			copy(buf.([]uint64), want)
		}
		return buf
	}
	return t.check(nil, want, false, func(buf any) error { return t.Bcast(fill(buf), t.root) },
		func(buf any) *mpi.Request { return t.Ibcast(fill(buf), t.root) })
}

// length is that of a whole buffer which need not divide among the ranks.
func (t *trial) length() int { return t.n*t.Size() + t.n%3 }

func (t *trial) reduce() error {
	send := t.input(t.Rank(), t.length())
	return t.check(send, t.atRoot(t.fold(t.Size(), len(send))), true,
		func(recv any) error { return t.Reduce(send, recv, t.op, t.root) },
		func(recv any) *mpi.Request { return t.Ireduce(send, recv, t.op, t.root) })
}

func (t *trial) allreduce() error {
	send := t.input(t.Rank(), t.length())
	return t.check(send, t.fold(t.Size(), len(send)), true,
		func(recv any) error { return t.Allreduce(send, recv, t.op) },
		func(recv any) *mpi.Request { return t.Iallreduce(send, recv, t.op) })
}

func (t *trial) scan() error {
	send := t.input(t.Rank(), t.n)
	return t.check(send, t.fold(t.Rank()+1, t.n), true,
		func(recv any) error { return t.Scan(send, recv, t.op) },
		func(recv any) *mpi.Request { return t.Iscan(send, recv, t.op) })
}

func (t *trial) exscan() error {
	send, want := t.input(t.Rank(), t.n), t.fold(t.Rank(), t.n)
	pick := func(recv any) any { return recv }
	if t.Rank() == 0 {
		// It works in place, so that check sees any change.
		want, pick = nil, func(any) any { return send }
	}
	return t.check(send, want, true, func(recv any) error { return t.Exscan(send, pick(recv), t.op) },
		func(recv any) *mpi.Request { return t.Iexscan(send, pick(recv), t.op) })
}

func (t *trial) reduceScatter() error {
	send := t.input(t.Rank(), t.n*t.Size())
	return t.check(send, t.fold(t.Size(), len(send))[t.Rank()*t.n:][:t.n], true,
		func(recv any) error { return t.ReduceScatter(send, recv, t.op) },
		func(recv any) *mpi.Request { return t.IreduceScatter(send, recv, t.op) })
}

func (t *trial) gathered(uneven bool) (send, all []uint64, counts []int) {
	all, counts = []uint64{}, t.counts(0, uneven)
	for rank, n := range counts {
		all = append(all, t.input(rank, n)...)
	}
	return t.input(t.Rank(), counts[t.Rank()]), all, counts
}

func (t *trial) gather() error {
	send, all, _ := t.gathered(false)
	return t.check(send, t.atRoot(all), false, func(recv any) error { return t.Gather(send, recv, t.root) },
		func(recv any) *mpi.Request { return t.Igather(send, recv, t.root) })
}

func (t *trial) gatherv() error {
	send, all, counts := t.gathered(true)
	return t.check(send, t.atRoot(all), false,
		func(recv any) error { return t.Gatherv(send, recv, t.maybe(counts, recv), t.root) },
		func(recv any) *mpi.Request { return t.Igatherv(send, recv, t.maybe(counts, recv), t.root) })
}

func (t *trial) allgather() error {
	send, all, _ := t.gathered(false)
	return t.check(send, all, false, func(recv any) error { return t.Allgather(send, recv) },
		func(recv any) *mpi.Request { return t.Iallgather(send, recv) })
}

func (t *trial) allgatherv() error {
	send, all, counts := t.gathered(true)
	return t.check(send, all, false, func(recv any) error { return t.Allgatherv(send, recv, t.maybe(counts, recv)) },
		func(recv any) *mpi.Request { return t.Iallgatherv(send, recv, t.maybe(counts, recv)) })
}

// dealt returns what a rank deals out, and this rank's block of it.
func (t *trial) dealt(rank int, uneven bool) (all, mine []uint64, counts []int) {
	counts = t.counts(rank, uneven)
	all = t.input(rank, total(counts))
	return all, slices.Clone(all[total(counts[:t.Rank()]):][:counts[t.Rank()]]), counts
}

func (t *trial) scatter() error {
	all, mine, _ := t.dealt(t.root, false)
	return t.check(all, mine, false, func(recv any) error { return t.Scatter(t.atRoot(all), recv, t.root) },
		func(recv any) *mpi.Request { return t.Iscatter(t.atRoot(all), recv, t.root) })
}

func (t *trial) scatterv() error {
	all, mine, counts := t.dealt(t.root, true)
	if t.Rank() != t.root {
		all, counts = nil, nil
	}
	return t.check(all, mine, false, func(recv any) error { return t.Scatterv(all, counts, recv, t.root) },
		func(recv any) *mpi.Request { return t.Iscatterv(all, counts, recv, t.root) })
}

func (t *trial) transposed(uneven bool) (want []uint64, counts []int) {
	want = []uint64{}
	for rank := range t.Size() {
		_, mine, _ := t.dealt(rank, uneven)
		want, counts = append(want, mine...), append(counts, len(mine))
	}
	return want, counts
}

func (t *trial) alltoall() error {
	send, _, _ := t.dealt(t.Rank(), false)
	want, _ := t.transposed(false)
	return t.check(send, want, false, func(recv any) error { return t.Alltoall(send, recv) },
		func(recv any) *mpi.Request { return t.Ialltoall(send, recv) })
}

func (t *trial) alltoallv() error {
	send, _, out := t.dealt(t.Rank(), true)
	want, in := t.transposed(true)
	return t.check(send, want, false, func(recv any) error { return t.Alltoallv(send, out, recv, t.maybe(in, recv)) },
		func(recv any) *mpi.Request { return t.Ialltoallv(send, out, recv, t.maybe(in, recv)) })
}

// families lists the calls that each collective's algorithms serve.
var families = map[string][]func(*trial) error{
	"bcast":         {(*trial).bcast},
	"reduce":        {(*trial).reduce},
	"allreduce":     {(*trial).allreduce},
	"reducescatter": {(*trial).reduceScatter},
	"scan":          {(*trial).scan, (*trial).exscan},
	"gather":        {(*trial).gather, (*trial).gatherv},
	"scatter":       {(*trial).scatter, (*trial).scatterv},
	"allgather":     {(*trial).allgather, (*trial).allgatherv},
	"alltoall":      {(*trial).alltoall, (*trial).alltoallv},
}

// everything is what the handshake, and so a barrier's algorithm, serves.
var everything = []func(*trial) error{
	(*trial).barrier, (*trial).bcast, (*trial).reduce, (*trial).allreduce, (*trial).scan, (*trial).exscan,
	(*trial).reduceScatter, (*trial).gather, (*trial).gatherv, (*trial).scatter, (*trial).scatterv,
	(*trial).allgather, (*trial).allgatherv, (*trial).alltoall, (*trial).alltoallv,
}

// compare runs each call with each block length, with random roots, operations and delays.
func compare(c *mpi.Comm, calls []func(*trial) error, lengths ...int) error {
	common, local := rand.New(rand.NewPCG(1, uint64(c.Size()))), rand.New(rand.NewPCG(2, uint64(c.Rank())))
	for i, call := range calls {
		for _, n := range lengths {
			t := &trial{c, common.Uint64(), n, common.IntN(c.Size()), composeOp, compose, common.IntN(3) == 0, local}
			if common.IntN(2) == 0 {
				t.op, t.combine = mpi.Sum, func(a, b uint64) uint64 { return a + b }
			}
			if delay := local.IntN(100); delay == 0 {
				time.Sleep(50 * time.Microsecond)
			} else if delay < 30 {
				runtime.Gosched()
			}
			if err := call(t); err != nil {
				return fmt.Errorf("call %d with blocks of %d, root %d, %v: %w", i, n, t.root, t.op, err)
			}
		}
	}
	return nil
}

// placements puts n ranks on hosts in runs of unequal length, and in turn.
func placements(n int) [][]int {
	runs, turns := make([]int, n), make([]int, n)
	for rank := range n {
		runs[rank], turns[rank] = int(math.Sqrt(float64(rank+2))), rank%3
	}
	return [][]int{runs, turns}
}

func TestEveryAlgorithm(t *testing.T) { testEveryAlgorithm(t, "") }

func testEveryAlgorithm(t *testing.T, transports string) {
	for _, info := range catalog.Algorithms {
		t.Run(info.Name, func(t *testing.T) {
			family, name, _ := strings.Cut(info.Name, ".")
			setting, calls, lengths := info.Name, families[family], []int{0, 1, 1, 2, 3, 7, 29, 200}
			// These two can't be picked alone, as they can't run every call.
			if name == "inline" || info.Name == "barrier.hosts" {
				setting = ""
			} else if name == "hosts" {
				setting = "^inline"
			}
			if family == "barrier" {
				calls, lengths = everything, []int{0, 1, 3}
			}
			for n := 1; n <= 9; n++ {
				layouts := [][]int{make([]int, n)}
				if name == "hosts" {
					layouts = placements(n)
				}
				for _, hosts := range layouts {
					job{hosts: hosts, algorithms: setting, transports: transports}.test(t, func(c *mpi.Comm) error { return compare(c, calls, lengths...) })
				}
			}
		})
	}
}

// Two ranks with blocks of 128 words, for one, have exactly as much as the handshake carries.
func TestAroundThresholds(t *testing.T) {
	for n, lengths := range map[int][]int{2: {127, 128, 129, 256, 257, 2047, 2048}, 4: {63, 64, 65, 1023, 1024, 2048}} {
		ranks(n).test(t, func(c *mpi.Comm) error { return compare(c, everything, lengths...) })
	}
}

func TestReductionsOfSeveralSegments(t *testing.T) {
	ranks(2).test(t, func(c *mpi.Comm) error {
		if err := compare(c, []func(*trial) error{(*trial).reduce, (*trial).allreduce}, 1<<18+1); err != nil {
			return err
		}
		return compare(c, families["scan"], 1<<19+1)
	})
}

func TestManyRanks(t *testing.T) {
	for _, j := range []job{
		{hosts: make([]int, 16), strict: true},
		{hosts: make([]int, 31), algorithms: "barrier.doubling"},
		{hosts: make([]int, 67), algorithms: "barrier.tree"},
		{hosts: placements(40)[0]},
		{hosts: placements(29)[1]},
	} {
		j.test(t, func(c *mpi.Comm) error { return compare(c, everything, 1, 9) })
	}
}

func TestOverOtherTransports(t *testing.T) {
	for _, transports := range otherTransports() {
		job{hosts: make([]int, 3), transports: transports}.test(t, func(c *mpi.Comm) error { return compare(c, everything, 0, 5, 9001) })
	}
}

func otherTransports() []string {
	if runtime.GOOS == "linux" {
		return []string{"tcp", "shm,tcp"}
	}
	return []string{"tcp"}
}

func TestSplitAcrossHosts(t *testing.T) {
	job{hosts: placements(11)[0]}.test(t, func(c *mpi.Comm) error {
		part, err := c.Split(c.Rank()%2, c.Rank()*5%7)
		if err != nil {
			return err
		}
		return compare(part, everything, 1, 300)
	})
}

func TestAllreduceGivesEveryRankTheSameBits(t *testing.T) {
	for _, j := range []job{ranks(3), ranks(7), {hosts: placements(7)[1]}} {
		j.test(t, func(c *mpi.Comm) error {
			source := rand.New(rand.NewPCG(3, uint64(c.Rank())))
			for _, n := range []int{50, 1000, 10000} {
				mine := make([]float64, n)
				for i := range mine {
					mine[i] = math.Ldexp(source.NormFloat64(), source.IntN(60))
				}
				sum, err := mpi.AllreduceValue(c, mine, mpi.Sum)
				if err != nil {
					return err
				}
				if first, err := mpi.BcastValue(c, sum, 0); err != nil || len(sum) != n || !slices.Equal(sum, first) {
					return fmt.Errorf("the sums of %d differ (%v)", n, err)
				}
			}
			return nil
		})
	}
}
