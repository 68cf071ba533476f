package engine

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/transport/inproc"
)

func TestTableAgainstQueues(t *testing.T) {
	tbl, queues, random := table{pattern: anyPeer}, map[key][]*entry{}, rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		e := &entry{key: key{peer: random.Int32N(3), tag: random.Int32N(3000)}, order: random.Uint64()}
		k := e.key.as(anyPeer)
		if q := queues[k]; len(q) > 0 && random.IntN(3) > 0 {
			i := random.IntN(len(q))
			tbl.remove(q[i])
			queues[k] = slices.Delete(q, i, i+1)
		} else {
			tbl.add(e)
			queues[k] = slices.SortedFunc(slices.Values(append(q, e)), byOrder)
		}
		if got := tbl.first(k); got != append(queues[k], nil)[0] {
			t.Fatalf("the first of %d entries is wrong", len(queues[k]))
		}
	}
}

func TestKeptMessagesStayWithinTheBudget(t *testing.T) {
	for _, size := range []int{0, 8, 33, 1025, 8193} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			e, data := connected(t, 1, inproc.Component)[0], make([]byte, size)
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			e.lock()
			n := 0
			for ; e.sendNow(e.peer(0), e.envelope(0, 0, n, 0, 0, 0), data); n++ {
			}
			e.findKept(key{peer: AnySource})
			e.unlock()
			e.Inspect(func(s Snapshot) { // as the watchdog does
				runtime.GC()
				runtime.ReadMemStats(&after)
				if s.Messages[9].Tag != 9 {
					t.Error("the oldest messages are not listed first")
				}
			})
			if used := int(after.HeapAlloc - before.HeapAlloc); used > e.budget || size <= 8 && n < 100_000 {
				t.Errorf("%d messages of %d bytes, each with a tag of its own, take %d bytes, of a budget of %d", n, size, used, e.budget)
			}
		})
	}
}
