package stall

import (
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/goroutines"
)

func blocking(op Op) []Wait { return []Wait{{Call: op.Call, Ops: []Op{op}}} }

func recv(source, tag int) Op {
	return Op{Call: Call{"Recv", "main.go:20"}, Kind: Receive, Peer: source, Tag: tag}
}

func send(dest, tag int) Op {
	return Op{Call: Call{"Send", "main.go:12"}, Kind: Send, Peer: dest, Tag: tag}
}

var step = Op{Call: Call{`BarrierTag("step")`, "main.go:31"}, Kind: Collective}

func job(size int, state func(rank int) State) []State {
	states := make([]State, size)
	for rank := range states {
		states[rank] = state(rank)
		states[rank].Rank = rank
	}
	return states
}

func TestPicture(t *testing.T) {
	tests := map[string]struct {
		size   int
		states []State
		want   string
	}{
		"like ranks": {64, job(64, func(rank int) State {
			if rank == 3 {
				return State{Waits: blocking(recv(0, 7))}
			}
			return State{Waits: blocking(step)}
		}), `
  ranks 0-2, 4-63: BarrierTag("step") at main.go:31, waiting for rank 3
  rank 3: Recv at main.go:20, waiting for rank 0 to send tag 7
`},
		"small ring": {2, job(2, func(rank int) State { return State{Waits: blocking(send(1-rank, 0))} }), `
  ranks 0-1: Send at main.go:12
      rank 0 waits for rank 1 to receive tag 0
      rank 1 waits for rank 0 to receive tag 0
`},
		"large ring": {1024, job(1024, func(rank int) State { return State{Waits: blocking(recv((rank+1023)%1024, 0))} }), `
  ranks 0-1023: Recv at main.go:20
      each rank r waits for rank r-1 (mod 1024) to send tag 0
`},
		"no pattern": {100, job(100, func(rank int) State { return State{Waits: blocking(recv(rank^1, Any))} }), `
  ranks 0-99: Recv at main.go:20
      rank 0 waits for rank 1 to send any tag
      rank 1 waits for rank 0 to send any tag
      rank 2 waits for rank 3 to send any tag
      rank 3 waits for rank 2 to send any tag
      rank 4 waits for rank 5 to send any tag
      and 95 more
`},
		"another tag": {2, []State{
			{Rank: 1, Waits: blocking(recv(Any, 7)), Unwanted: []Message{{Source: 0, Tag: 8, Site: "main.go:12"}}},
			{Rank: 0, Waits: blocking(send(1, 8))},
		}, `
  rank 0: Send at main.go:12, waiting for rank 1 to receive tag 8
  rank 1: Recv at main.go:20, waiting for any rank to send tag 7
  near miss: rank 1 has a message from rank 0 with tag 8 (sent at main.go:12), but Recv at main.go:20 wants tag 7
`},
		"another source or communicator": {3, job(3, func(rank int) State {
			return State{Waits: blocking(recv(0, 7)), Unwanted: []Message{{Source: 2, Tag: 7, Site: "a.go:1"}, {Comm: 4, Tag: 7, Site: "a.go:2"}, {Source: 2, Tag: 9}},
				Origins: map[Comm]Call{4: {"Dup", "a.go:9"}}}
		}), `
  ranks 0-2: Recv at main.go:20, waiting for rank 0 to send tag 7
  near miss: rank 0 has a message from rank 2 with tag 7 (sent at a.go:1), but Recv at main.go:20 wants another source; likewise ranks 1-2
  near miss: rank 0 has a message from rank 0 with tag 7 on the communicator of Dup at a.go:9 (sent at a.go:2), but Recv at main.go:20 is on the world communicator; likewise ranks 1-2
`},
		"waits that describe themselves": {3, []State{
			{Rank: 0, Waits: blocking(Op{Call: Call{"Lock", "a.go:3"}, Kind: Other, Peers: []int{2, 1}, What: "unlock the window"})},
			{Rank: 1, Waits: blocking(Op{Call: Call{"Close", "a.go:4"}, Kind: Other, What: "the disk"})},
			{Rank: 2, Others: goroutines.Census{Main: "sync.WaitGroup.Wait at a.go:5", MainState: goroutines.Blocked, Locked: []string{"sync.Mutex.Lock at a.go:6"}}},
		}, `
  rank 0: Lock at a.go:3, waiting for ranks 1-2 to unlock the window
  rank 1: Close at a.go:4, waiting for the disk
  rank 2: not in a blocking MPI call (sync.WaitGroup.Wait at a.go:5)
  rank 2: other goroutines wait (sync.Mutex.Lock at a.go:6)
`},
		"requests, subgroups and silence": {5, []State{
			{Rank: 0, Waits: []Wait{{Call: Call{"WaitAll", "main.go:40"}, Cancellable: true, Ops: []Op{recv(1, 1), recv(2, 2), send(1, 3)}}}},
			{Rank: 1, Origins: map[Comm]Call{2: {"Split", "a.go:9"}}, Waits: blocking(Op{Call: step.Call, Kind: Collective, Comm: 2, Members: []int{1, 2}}),
				Others: goroutines.Census{Active: "sleep at main.go:50"}},
			{Rank: 2, Others: goroutines.Census{Active: "running at main.go:60"}},
		}, `
  rank 0: WaitAll at main.go:40 (until its context ends)
      Recv at main.go:20: rank 0 waits for ranks 1-2 to send tags 1, 2
      Send at main.go:12: rank 0 waits for rank 1 to receive tag 3
  rank 1: BarrierTag("step") at main.go:31, waiting for rank 2 on the communicator of Split at a.go:9
  rank 2: not in a blocking MPI call (running at main.go:60)
  rank 1: something may yet act (sleep at main.go:50)
  ranks 3-4: no answer (stopped, overloaded or finished)
`},
	}
	for name, test := range tests {
		if got := Draw(test.size, test.states).String(); got != strings.TrimPrefix(test.want, "\n") {
			t.Errorf("%s: got\n%swant%s", name, got, test.want)
		}
	}
}
