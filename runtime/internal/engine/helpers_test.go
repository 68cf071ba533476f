package engine

import (
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/connect"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/inproc"
)

func connected(t testing.TB, n int, c transport.Component) []*Engine {
	jobs := launch.InProcess(n)
	if c.Suits != nil && !c.Suits(jobs[0]) {
		t.Skipf("%s does not run here", c.Name)
	}
	engines := make([]*Engine, n)
	var all sync.WaitGroup
	for i, job := range jobs {
		all.Go(func() {
			e := New(Config{Job: job})
			plan, err := connect.Agree(t.Context(), connect.Config{Job: job, Components: []transport.Component{c}})
			var links []connect.Link
			if err == nil {
				links, err = plan.Open(t.Context(), e.Wake)
			}
			if err != nil {
				t.Error(err)
			}
			e.Serve(links)
			t.Cleanup(func() { e.Close(true) })
			engines[i] = e
		})
	}
	if all.Wait(); t.Failed() {
		t.FailNow()
	}
	return engines
}

func pair(t testing.TB) (a, b *Engine) {
	engines := connected(t, 2, inproc.Component)
	return engines[0], engines[1]
}

func sendOp(data []byte, dest, tag int) *Op {
	op := &Op{Params: Params{Kind: Send, Peer: dest, Tag: tag}}
	op.Err = op.Buffer.ForSend(data)
	return op
}

func recvOp(data []byte, source, tag int) *Op {
	op := &Op{Params: Params{Kind: Recv, Peer: source, Tag: tag}}
	op.Err = op.Buffer.ForRecv(data)
	return op
}
