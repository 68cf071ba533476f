package transporttest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/exchange"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/transport"
)

// This file runs the whole runtime over a transport. It can't import package mpi, which imports transports.

// runJob runs fn on ranks that only c connects.
func runJob(t *testing.T, c transport.Component, size int, fn func(world *comm.Comm) error) {
	jobs := launch.InProcess(size)
	if c.Suits != nil && !c.Suits(jobs[0]) {
		t.Skipf("%s does not run here", c.Name)
	}
	// As in the rest of the suite, ranks open their ends one after another.
	turns, open := make([]chan struct{}, size+1), c.Open
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	c.Open = func(ctx context.Context, cfg transport.Config) (transport.Transport, error) {
		<-turns[cfg.Job.Rank()]
		defer close(turns[cfg.Job.Rank()+1])
		return open(ctx, cfg)
	}
	var all sync.WaitGroup
	for _, job := range jobs {
		all.Go(func() {
			env, err := comm.Init(func(cfg *setup.Config) {
				cfg.Job, cfg.Components, cfg.Transports = job, []transport.Component{c}, c.Name
			})
			if err == nil {
				if err = fn(env.World()); err != nil {
					job.Abort(1, err.Error())
				}
				err = errors.Join(err, env.Finalize())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

// A view is what mpi.View is.
type view struct{ elements buffer.View[byte] }

// run is the length of a view's runs, which no frame's length is a multiple of.
const run = 7

// thirds returns a view of every third run in memory, from the given one on.
func thirds(memory []byte, first int) *view {
	return &view{buffer.Strided(memory[first*run:], len(memory)/(3*run), run, 3*run)}
}

// checkThirds checks that the runs from 1 on hold those that a neighbour had from 0 on, and that no others changed.
func checkThirds(memory []byte, seed, neighbours int) error {
	want, theirs := noise(seed, len(memory)), noise(neighbours, len(memory))
	for i := 0; i < len(want); i += 3 * run {
		copy(want[i+run:][:run], theirs[i:])
	}
	if !bytes.Equal(memory, want) {
		return fmt.Errorf("a view of %d bytes arrived wrong", len(memory)/3)
	}
	return nil
}

// viewSizes are for arrays whose views take no frame, one, and more than a transport holds.
var viewSizes = []int{3 * run, 3 * run * 100, 3 * run * 50_000}

func testViews(c *comm.Comm) error {
	me, next, previous := c.Rank(), (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	for _, size := range viewSizes {
		memory, call := noise(me, size), c.Enter("Sendrecv")
		_, err := call.Sendrecv(thirds(memory, 0), next, 0, thirds(memory, 1), previous, 0)
		if err := errors.Join(call.Exit(err), checkThirds(memory, me, previous)); err != nil {
			return err
		}
	}
	return nil
}

func testExchange(c *comm.Comm) error {
	me, next, previous := c.Rank(), (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	var arrays [][]byte
	var transfers []exchange.Transfer
	for _, size := range viewSizes {
		memory := make([]byte, size)
		arrays, transfers = append(arrays, memory), append(transfers,
			exchange.To(site.Wrapper{}, thirds(memory, 0), next, 0), exchange.From(site.Wrapper{}, thirds(memory, 1), previous, 0))
	}
	call := c.Enter("NewExchange")
	x, err := exchange.New(&call, transfers)
	err = call.Exit(err)
	for seed := 0; seed < 50 && err == nil; seed += 10 {
		for _, memory := range arrays {
			copy(memory, noise(seed+me, len(memory)))
		}
		err = x.Run()
		for _, memory := range arrays {
			err = errors.Join(err, checkThirds(memory, seed+me, seed+previous))
		}
	}
	return errors.Join(err, x.Free())
}
