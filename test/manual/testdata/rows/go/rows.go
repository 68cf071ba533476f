// Every row of docs/from-c.md, on 4 ranks. Each rank writes what it sees to a file of its own.
// Most errors are left unchecked, as in the other two programs: they would show in the values.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/big"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

var (
	c                       *mpi.Comm
	rank, size, left, right int
	mine, got               = make([]int32, 12), make([]int32, 16)
	counts                  = []int{1, 2, 3, 4}
	out                     strings.Builder
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return v
}

func show(row string, values ...any) {
	text := strings.NewReplacer("true", "1", "false", "0", "[", "", "]", "").Replace(fmt.Sprintln(values...))
	fmt.Fprintln(&out, strings.TrimSpace(row+" "+text))
}

func showGot(row string, n int) {
	show(row, got[:n])
	clear(got)
}

func main() {
	if len(os.Args) > 1 {
		mpi.Main(func(c *mpi.Comm) error {
			c.Abort(42)
			return nil
		})
	}
	env := must(mpi.Init())
	c = env.World()
	rank, size = c.Rank(), c.Size()
	left, right = (rank+size-1)%size, (rank+1)%size
	for i := range mine {
		mine[i] = int32(100*rank + i)
	}
	for _, part := range []func(){job, messages, requests, collectives, ops, communicators, datatypes, windows, files} {
		part()
	}
	show("MPI_Init")
	must(0, errors.Join(env.Finalize(), os.WriteFile(fmt.Sprint("rank", rank), []byte(out.String()), 0o666)))
}

func job() {
	var wg sync.WaitGroup
	wg.Go(func() { c.Ssend(true, right, 0) })
	var multiple bool
	c.Recv(&multiple, left, 0)
	wg.Wait()
	show("MPI_Init_thread", multiple)
	show("MPI_COMM_WORLD", size)
	show("MPI_Comm_rank", rank, size)
	if rank == 1 {
		show("MPI_COMM_SELF", must(c.Self()).Size())
	}
	memory := mpi.Alloc[int32](1)
	c.Sendrecv(mine[:1], right, 0, memory, left, 0)
	show("MPI_Alloc_mem", memory)
	mpi.Free(memory)
	show("MPI_Wtime", time.Since(time.Now()) >= 0, must(os.Hostname()) != "")
	_, err := c.Sendrecv(mine[:2], right, 0, new(int32), left, 0)
	show("MPI_Error_class", errors.Is(err, mpi.ErrTruncated), strings.Contains(err.Error(), "truncated"))
}

func messages() {
	first, second := c.Irecv(got[:1], left, 0), c.Irecv(got[1:2], left, 0)
	c.Send(mine[0], right, 0)
	c.Send(mine[1], right, 0)
	mpi.WaitAll(first, second)
	showGot("MPI_Send", 2)

	r := c.Issend(mine[:1], right, 0)
	_, done, _ := r.Test()
	c.Barrier()
	c.Recv(got, left, 0)
	r.Wait()
	showGot("MPI_Recv", 2)
	var resized []int32
	r = c.Irecv(&resized, left, 0)
	c.Ssend(mine[2], right, 0)
	r.Wait()
	show("MPI_Ssend", done, resized)

	c.Sendrecv(mine[:2], right, 5, got, left, 5)
	show("MPI_Sendrecv", got[:2])
	c.Sendrecv(slices.Clone(got[:2]), right, 0, got[:2], left, 0)
	showGot("MPI_Sendrecv_replace", 2)

	n := []int32{mine[3]}
	r = c.Isend(slices.Clone(n), right, 0)
	n[0] = -1
	c.Recv(got, left, 0)
	r.Wait()
	showGot("MPI_Bsend", 1)

	r = c.Isend(mine[:6], right, 7)
	status := must(c.Probe(left, 7))
	_, found, _ := c.Iprobe(left, 8)
	show("MPI_Probe", status.Count, found)
	message, status, _ := c.Mprobe(mpi.AnySource, mpi.AnyTag)
	show("MPI_SOURCE", status.Source, status.Tag)
	points := make([][3]int32, 2)
	status = must[mpi.Status](message.Recv(points))
	show("MPI_Mprobe", points)
	show("MPI_Get_count", status.Count/3)
	r.Wait()
	status = must(c.Recv(got, mpi.ProcNull, 0))
	show("MPI_ANY_SOURCE", got[0], status.Source == mpi.ProcNull, status.Tag == mpi.AnyTag)
	c.Barrier()
}

func requests() {
	mpi.WaitAll(c.Irecv(got, left, 0), c.Isend(mine[:2], right, 0))
	showGot("MPI_Isend", 2)

	r := c.Irecv(got, left, 9)
	index, _, _ := mpi.WaitAny(r, c.Isend(mine, mpi.ProcNull, 0))
	show("MPI_Waitall", index)
	_, done, _ := r.Test()
	r.Cancel()
	_, err := r.Wait()
	show("MPI_Wait", done, err == context.Canceled)

	index, _, _ = mpi.WaitAny(nil)
	c.Sendrecv(mine[:1], right, mpi.MaxTag, got, left, mpi.MaxTag)
	show("MPI_UNDEFINED", index == mpi.Undefined, got[0])

	reqs, completions := []*mpi.Request{nil, c.Isend(mine, mpi.ProcNull, 0)}, 0
	for range 2 {
		for i, r := range reqs {
			if _, done, _ := r.Test(); done && r != nil {
				reqs[i], completions = nil, completions+1
			}
		}
	}
	index, _, _ = mpi.WaitAny(reqs...)
	show("MPI_Testall", completions, slices.Equal(reqs, []*mpi.Request{nil, nil}), index == mpi.Undefined)

	for _, transfers := range [][]mpi.Transfer{
		{mpi.RecvFrom(got[:2], left, 0), mpi.SendTo(mine[:2], right, 0)},
		{mpi.SendTo(mine[:1], left, 0), mpi.SendTo(mine[1:2], right, 0), mpi.RecvFrom(got[:1], left, 0), mpi.RecvFrom(got[1:2], right, 0)},
	} {
		x := must(mpi.NewExchange(c, transfers...))
		x.Run()
		x.Free()
		showGot("MPI_Send_init", 2)
	}
}

// both shows a collective that has run, and then its nonblocking twin.
func both(row string, n int, err error, twin func() *mpi.Request) {
	must(0, err)
	showGot(row, n)
	must(twin().Wait())
	showGot(row, n)
}

func collectives() {
	type request = *mpi.Request
	must(0, errors.Join(c.Barrier(), c.BarrierTag("a"), mpi.WaitAll(c.Ibarrier(), c.IbarrierTag("b"))))
	show("MPI_Barrier")
	own, buf := rank+1, got[:2]
	if rank == 1 {
		buf = mine[:2]
	}
	if must(mpi.BcastValue(c, rank, 1)) != 1 {
		show("MPI_Bcast", "BcastValue differs")
	}
	each, before := []int{own, own, own, own}, 2*min(rank, 1)
	both("MPI_Bcast", 2, c.Bcast(buf, 1), func() request { return c.Ibcast(buf, 1) })
	both("MPI_Reduce", 2, c.Reduce(mine[:2], got[:2], mpi.Sum, 1), func() request { return c.Ireduce(mine[:2], got[:2], mpi.Sum, 1) })
	both("MPI_Allreduce", 2, c.Allreduce(mine[:2], got[:2], mpi.Sum), func() request { return c.Iallreduce(mine[:2], got[:2], mpi.Sum) })
	both("MPI_Scan", 2, c.Scan(mine[:2], got[:2], mpi.Sum), func() request { return c.Iscan(mine[:2], got[:2], mpi.Sum) })
	both("MPI_Exscan", before, c.Exscan(mine[:2], got[:2], mpi.Sum), func() request { return c.Iexscan(mine[:2], got[:2], mpi.Sum) })
	both("MPI_Reduce_scatter_block", 2, c.ReduceScatter(mine[:8], got[:2], mpi.Sum), func() request { return c.IreduceScatter(mine[:8], got[:2], mpi.Sum) })
	both("MPI_Gather", 8, c.Gather(mine[:2], got[:8], 1), func() request { return c.Igather(mine[:2], got[:8], 1) })
	both("MPI_Gatherv", 10, c.Gatherv(mine[:own], got[:10], counts, 1), func() request { return c.Igatherv(mine[:own], got[:10], counts, 1) })
	both("MPI_Scatter", 2, c.Scatter(mine[:8], got[:2], 1), func() request { return c.Iscatter(mine[:8], got[:2], 1) })
	both("MPI_Scatterv", own, c.Scatterv(mine[:10], counts, got[:own], 1), func() request { return c.Iscatterv(mine[:10], counts, got[:own], 1) })
	both("MPI_Allgather", 8, c.Allgather(mine[:2], got[:8]), func() request { return c.Iallgather(mine[:2], got[:8]) })
	both("MPI_Allgatherv", 10, c.Allgatherv(mine[:own], got[:10], counts), func() request { return c.Iallgatherv(mine[:own], got[:10], counts) })
	both("MPI_Alltoall", 8, c.Alltoall(mine[:8], got[:8]), func() request { return c.Ialltoall(mine[:8], got[:8]) })
	both("MPI_Alltoallv", 4*own, c.Alltoallv(mine[:10], counts, got[:4*own], each), func() request { return c.Ialltoallv(mine[:10], counts, got[:4*own], each) })
	got[rank] = mine[1]
	c.Allgather(mpi.InPlace, got[:4])
	showGot("MPI_IN_PLACE", 4)
}

func reduced[T any](v T, ops ...mpi.Op) (results []T) {
	for _, op := range ops {
		results = append(results, must(mpi.AllreduceValue(c, v, op)))
	}
	return results
}

func ops() {
	show("MPI_SUM", reduced(rank+4, mpi.Sum, mpi.Prod, mpi.Min, mpi.Max))
	show("MPI_BAND", reduced(rank+4, mpi.BitAnd, mpi.BitOr, mpi.BitXor))
	show("MPI_LAND", reduced(rank > 0, mpi.And, mpi.Or))
	show("MPI_Op_create", reduced(rank > 0, mpi.NewOp("xor", func(a, b bool) bool { return a != b })),
		reduced(rank+4, mpi.NewOp("first", func(a, _ int) int { return a })))
	locs := reduced(mpi.Loc[int]{Value: rank % 2, Rank: rank}, mpi.MinLoc, mpi.MaxLoc)
	show("MPI_MINLOC", locs[0].Value, locs[0].Rank, locs[1].Value, locs[1].Rank)
}

func showPlace(row string, c *mpi.Comm) {
	if c == nil {
		show(row, -1, 0)
		return
	}
	show(row, c.Rank(), c.Size())
	c.Free()
}

func communicators() {
	showPlace("MPI_Comm_dup", must(c.Dup()))
	showPlace("MPI_Comm_split", must(c.Split([]int{mpi.Undefined, 1, 0, 1}[rank], -rank)))
	showPlace("MPI_Comm_split_type", must(c.SplitHost()))
	showPlace("MPI_Comm_create", must(c.Split([]int{mpi.Undefined, 0}[rank%2], 0)))
	show("MPI_Dims_create", must(mpi.Dims(12, 0, 0)))
	g := must(c.Cart([]int{2, 2}, []bool{true, false}))
	show("MPI_Cart_get", g.Dims(), g.Periodic(), g.Coords())
	show("MPI_Cart_coords", must(g.CoordsOf(2)), must(g.RankAt(3, 1)))
	source, dest, _ := g.Shift(1, 1)
	show("MPI_Cart_shift", max(source, -1), max(dest, -1))
	showPlace("MPI_Cart_shift", must(g.Sub(true, false)).Comm)
}

func pass(row string, view any, n int) {
	c.Sendrecv(view, right, 0, got, left, 0)
	showGot(row, n)
}

// A packed is a value that is not flat.
type packed struct{ value *big.Int }

func (p packed) MarshalBinary() ([]byte, error) { return p.value.Bytes(), nil }

func (p *packed) UnmarshalBinary(data []byte) error {
	p.value = new(big.Int).SetBytes(data)
	return nil
}

func datatypes() {
	var a, b struct {
		x float64
		c byte
	}
	a.x, a.c = float64(rank), byte('a'+rank)
	c.Sendrecv(a.x, right, 0, &b.x, left, 0)
	c.Sendrecv(a.c, right, 0, &b.c, left, 0)
	show("MPI_DOUBLE", b.x, b.c)
	c.Sendrecv(a, left, 0, &b, right, 0)
	show("MPI_Type_contiguous", b.x, b.c)
	pass("MPI_Type_vector", mpi.Strided(mine, 3, 2, 4), 6)
	pass("MPI_Type_create_subarray", mpi.Block(mine, []int{3, 4}, []int{1, 0}, []int{2, 3}), 6)
	pass("MPI_Type_indexed", mpi.Indexed(mine, []int{7, 8, 2}), 3)
	var p packed
	c.Sendrecv(packed{big.NewInt(int64(mine[5]))}, right, 0, &p, left, 0)
	show("MPI_Pack", p.value)
}

func windows() {
	w := must(mpi.NewWindow[int32](c, 4))
	copy(w.Local(), mine)
	w.Fence()
	w.Put(mine[7:8], right, 1)
	w.Get(got[:2], right, 2)
	w.Fence()
	showGot("MPI_Put", 2)

	w.Lock(right)
	w.Accumulate(mine[5:6], mpi.Sum, right, 0)
	w.Flush(right)
	w.GetAccumulate(mine[:2], got[:2], mpi.Max, right, 0)
	w.Unlock(right)
	showGot("MPI_Accumulate", 2)
	w.RLock(right)
	show("MPI_Win_lock", must(w.FetchAndOp(9, mpi.Replace, right, 2)))
	w.Unlock(right)
	w.LockAll()
	show("MPI_Fetch_and_op", must(w.CompareAndSwap(9, 11, right, 2)))
	w.FlushAll()
	found := must(w.FetchAndOp(0, mpi.NoOp, right, 2))
	w.UnlockAll()
	show("MPI_Win_lock_all", found)
	show("MPI_REPLACE", found)
	c.Barrier()
	show("MPI_Win_allocate", w.Local())

	w.Local()[0] = mine[6]
	w.Fence()
	show("MPI_Win_allocate_shared", w.Shared(left)[0])
	w.Free()
}

func files() {
	shape, start, column := []int{2, 4}, []int{0, rank}, []int{2, 1}
	f := must(mpifile.Create(c, "data"))
	f.WriteOrdered(mine[:rank+1])
	f.WriteAt(mine[9], int64(72+4*rank))
	f.WriteBlock(mine[:2], shape, start, column)
	f.Close()

	f = must(mpifile.Open(c, "data"))
	show("MPI_File_open", must(f.Size()))
	f.ReadAt(got[:12], 40)
	showGot("MPI_File_write_at", 12)
	f.ReadOrdered(got[:4-rank])
	showGot("MPI_File_write_ordered", 4-rank)
	f.ReadBlock(got[:2], shape, start, column)
	showGot("MPI_File_set_view", 2)
	f.Close()
}
