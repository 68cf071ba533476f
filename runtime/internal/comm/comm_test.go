package comm_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// alone returns the only rank of a job.
func alone(t *testing.T, h *hooks.Hooks) (*comm.Env, *mpi.Comm) {
	env, err := comm.Init(func(c *setup.Config) { c.Job, c.Hooks, c.Strict = launch.InProcess(1)[0], h, false })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { env.Finalize() })
	return env, (*mpi.Comm)(env.World())
}

func TestHooksSeeEveryCall(t *testing.T) {
	var log []string
	note := func(a ...any) { log = append(log, strings.TrimSpace(fmt.Sprintln(a...))) }
	_, c := alone(t, &hooks.Hooks{
		Enter: func(call site.Call) hooks.Span {
			if !strings.HasPrefix(call.Site.String(), "comm_test.go:") {
				t.Errorf("the call is %v", call)
			}
			return hooks.Span(len(log))
		},
		Send:       func(_ hooks.Span, m hooks.Message) uint64 { note("send", m.Tag, m.Bytes); return 77 },
		Receive:    func(_ hooks.Span, by site.Call, m hooks.Message) { note("receive", by.Title(), m.Tag, m.Bytes, m.Word) },
		Collective: func(_ hooks.Span, c hooks.Collective) { note("collective", c.Send, c.Recv) },
		Exit:       func(s hooks.Span, call site.Call, err error) { note(call.Title(), "from", s, err != nil) },
	})
	var x int32
	c.Send(x, 0, 5)
	r := func() *mpi.Request { return c.Named("Halo.Face").Irecv(&x, 0, 5) }()
	r.Wait()
	c.Allreduce(&x, &x, mpi.Sum)
	c.Barrier()
	c.Send(x, 9, 0)
	(*comm.Comm)(c).Refuse("Unseen", errs.ErrArgument)
	want := []string{"send 5 4", "Send from 0 false", "Halo.IrecvFace from 2 false", "receive Halo.IrecvFace 5 4 77", "Wait from 3 false",
		"collective 4 4", "Allreduce from 5 false", "collective 0 0", "Barrier from 7 false", "Send from 9 true"}
	if !slices.Equal(log, want) {
		t.Errorf("got  %q\nwant %q", log, want)
	}
}

type resource string

func (r resource) Abandon() string { return string(r) }

func TestFinalizeTellsOfOpenResources(t *testing.T) {
	env, _ := alone(t, nil)
	for _, r := range []resource{"closed in time", "", "a file was never closed"} {
		env.Opened(r)
	}
	env.Closed(resource("closed in time"))
	if err := env.Finalize(); !errors.Is(err, mpi.ErrMismatch) || !strings.HasSuffix(err.Error(), "unfinished:\n  a file was never closed") {
		t.Errorf("got %v", err)
	}
}

func TestTwoReceivesIntoOneVariable(t *testing.T) {
	_, c := alone(t, nil)
	var numbers []int
	var text string
	var uneven mpi.Uneven[int]
	proxy := func() any { return &buffer.Proxy[int]{Variable: buffer.Variable(&numbers)} }
	for _, test := range []struct{ send, first, second any }{
		{[]int{1}, &numbers, &numbers}, {"x", &text, &text}, {[]int{1}, &uneven, &uneven},
		{[]int{1}, proxy(), proxy()}, {[]int{1}, proxy(), &numbers},
	} {
		starts := []func(recv any) *mpi.Request{func(recv any) *mpi.Request { return c.Iallgatherv(test.send, recv, nil) }}
		if test.first != any(&uneven) {
			starts = append(starts, func(recv any) *mpi.Request { return c.Iallgather(test.send, recv) },
				func(recv any) *mpi.Request { return c.Irecv(recv, 0, 0) })
		}
		for i, first := range starts {
			for j, second := range starts {
				numbers, text, uneven = nil, "", mpi.Uneven[int]{}
				r := first(test.first)
				if _, err := second(test.second).Wait(); !errors.Is(err, mpi.ErrBuffer) {
					t.Errorf("calls %d and %d into %T: got %v", i, j, test.first, err)
				}
				if err := c.Allgatherv(test.send, test.second, nil); !errors.Is(err, mpi.ErrBuffer) {
					t.Errorf("call %d and a blocking one into %T: got %v", i, test.first, err)
				}
				r.Cancel()
				r.Wait()
			}
		}
	}
}
