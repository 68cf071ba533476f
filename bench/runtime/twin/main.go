// Twin is c/peer.c in Go, on the untyped API with default settings. It prints
// "name size microseconds" for each row: the median of its rounds, for one operation.
// With the argument "pingpong", "patterns" or "windows" it prints only those rows, on 2 ranks.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
	"time"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	rounds   = 7
	maxBytes = 4 << 20
)

var (
	only    = flag.String("rows", "", "run only the rows whose name and size match this `regexp`")
	round   = flag.Duration("round", 5*time.Millisecond, "the least `time` of a round")
	profile = flag.String("cpuprofile", "", "write rank 0's profile to this `file`")
	start   = flag.Bool("start", false, "only join the job and leave it")
)

type bench struct {
	world   *mpi.Comm
	out, in []byte
}

func main() {
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		if *start {
			return nil
		}
		if world.Size() < 2 {
			return fmt.Errorf("the benchmark needs 2 ranks or more")
		}
		if *profile != "" && world.Rank() == 0 {
			file, err := os.Create(*profile)
			check(err)
			defer file.Close()
			check(pprof.StartCPUProfile(file))
			defer pprof.StopCPUProfile()
		}
		b := newBench(world, make([]byte, maxBytes), make([]byte, maxBytes))
		switch flag.Arg(0) {
		case "patterns":
			b.patterns()
			return nil
		case "windows":
			b.windows()
			return nil
		}
		b.row("pingpong", b.pingpong, 8, 2)
		b.row("pingpong", b.pingpong, 4<<10, 2)
		b.row("pingpong", b.pingpong, 64<<10, 2)
		b.row("pingpong", b.pingpong, 4<<20, 2)
		if flag.Arg(0) == "pingpong" {
			return nil
		}
		b.row("exchange", b.exchange, 8<<10, 1)
		b.row("barrier", b.barrier, 0, 1)
		b.row("allreduce", b.allreduce, 8, 1)
		b.row("allreduce", b.allreduce, 1<<20, 1)

		b = newBench(world, mpi.Alloc[byte](maxBytes), mpi.Alloc[byte](maxBytes))
		b.row("pingpong-alloc", b.pingpong, 4<<20, 2)
		mpi.Free(b.out)
		mpi.Free(b.in)
		return nil
	})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func floats(b []byte) []float64 { return unsafe.Slice((*float64)(unsafe.Pointer(&b[0])), len(b)/8) }

func newBench(world *mpi.Comm, out, in []byte) *bench {
	for i := range floats(out) {
		floats(out)[i] = float64(i)
	}
	clear(in)
	return &bench{world, out, in}
}

// pingpong is one round trip between ranks 0 and 1; the row reports half of it.
func (b *bench) pingpong(bytes int) {
	switch b.world.Rank() {
	case 0:
		check(b.world.Send(b.out[:bytes], 1, 0))
		_, err := b.world.Recv(b.in[:bytes], 1, 0)
		check(err)
	case 1:
		_, err := b.world.Recv(b.in[:bytes], 0, 0)
		check(err)
		check(b.world.Send(b.out[:bytes], 0, 0))
	}
}

func (b *bench) exchange(bytes int) {
	rank, size := b.world.Rank(), b.world.Size()
	recv := b.world.Irecv(b.in[:bytes], (rank+size-1)%size, 0)
	send := b.world.Isend(b.out[:bytes], (rank+1)%size, 0)
	check(mpi.WaitAll(recv, send))
}

func (b *bench) barrier(int) { check(b.world.Barrier()) }

func (b *bench) allreduce(bytes int) {
	check(b.world.Allreduce(floats(b.out[:bytes]), floats(b.in[:bytes]), mpi.Sum))
}

func (b *bench) timed(op func(int), bytes, repeats int) time.Duration {
	check(b.world.Barrier())
	start := time.Now()
	for range repeats {
		op(bytes)
	}
	return time.Since(start)
}

// row doubles the repeats until a round takes long enough on rank 0, and then times the rounds.
func (b *bench) row(name string, op func(int), bytes, legs int) {
	label := fmt.Sprint(name, " ", bytes)
	wanted, err := regexp.MatchString(*only, label)
	if check(err); !wanted {
		return
	}
	repeats := 1
	b.timed(op, bytes, 2)
	for ; ; repeats *= 2 {
		took := b.timed(op, bytes, repeats)
		if check(b.world.Bcast(&took, 0)); took >= *round {
			break
		}
	}
	var times [rounds]time.Duration
	for i := range times {
		times[i] = b.timed(op, bytes, repeats)
	}
	slices.Sort(times[:])
	if b.world.Rank() == 0 {
		fmt.Printf("%s %.3f\n", label, times[rounds/2].Seconds()*1e6/float64(repeats*legs))
	}
}
