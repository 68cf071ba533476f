package engine

import (
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/inproc"
)

// openAll opens an engine for each job with cfg's other settings.
func openAll(t testing.TB, jobs []*launch.Job, cfg Config) ([]*Engine, []error) {
	engines, errs := make([]*Engine, len(jobs)), make([]error, len(jobs))
	var all sync.WaitGroup
	for i, job := range jobs {
		cfg := cfg
		cfg.Job = job
		all.Go(func() {
			if engines[i], errs[i] = Open(t.Context(), cfg); errs[i] == nil {
				t.Cleanup(func() { engines[i].Close(true) })
			}
		})
	}
	all.Wait()
	return engines, errs
}

func connect(t testing.TB, n int, c transport.Component) []*Engine {
	jobs := launch.InProcess(n)
	if c.Suits != nil && !c.Suits(jobs[0]) {
		t.Skipf("%s does not run here", c.Name)
	}
	engines, errs := openAll(t, jobs, Config{Components: []transport.Component{c}})
	if errs[0] != nil {
		t.Fatal(errs[0])
	}
	return engines
}

func pair(t testing.TB) (a, b *Engine) {
	engines := connect(t, 2, inproc.Component)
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
