// Command scriptchain shakes a ring of masses and springs as a script directs.
package main

import (
	"errors"
	"flag"
	"fmt"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"

	"scriptchain/internal/script"
)

type chain struct {
	comm         *mpi.Comm
	x, v         []float64
	dt, beta     float64
	thermo, step int
}

func (ch *chain) create(arg string) error {
	n, err := strconv.Atoi(arg)
	if err != nil || n < 1 {
		return fmt.Errorf("bad number of masses per rank %q", arg)
	}
	ch.x, ch.v = make([]float64, n+2), make([]float64, n+2)
	if ch.comm.Rank() == 0 {
		ch.v[1] = 1
	}
	return nil
}

func (ch *chain) run(arg string) error {
	steps, err := strconv.Atoi(arg)
	if err != nil {
		return err
	}
	if ch.x == nil {
		return errors.New("run before masses")
	}
	c, x, n := ch.comm, ch.x, len(ch.x)-2
	prev, next := (c.Rank()+c.Size()-1)%c.Size(), (c.Rank()+1)%c.Size()
	spring := func(d float64) float64 { return d + ch.beta*d*d*d }
	for range steps {
		a := c.Irecv(&x[0], prev, 0)
		b := c.Irecv(&x[n+1], next, 1)
		if err := errors.Join(c.Send(x[n], next, 0), c.Send(x[1], prev, 1), mpi.WaitAll(a, b)); err != nil {
			return err
		}
		for i := 1; i <= n; i++ {
			ch.v[i] += ch.dt * (spring(x[i+1]-x[i]) - spring(x[i]-x[i-1]))
		}
		for i := 1; i <= n; i++ {
			x[i] += ch.dt * ch.v[i]
		}
		ch.step++
		if ch.thermo > 0 && ch.step%ch.thermo == 0 {
			if err := ch.report(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (ch *chain) report() error {
	var mine, upTo float64
	for _, v := range ch.v {
		mine += v * v / 2
	}
	if ch.comm.Rank() < ch.comm.Size()-1 {
		return ch.comm.Scan(mine, &upTo, mpi.Sum)
	}
	if err := ch.comm.Scan(mine, &upTo, mpi.Sum); err != nil {
		return err
	}
	fmt.Printf("%d kinetic %.5f\n", ch.step, upTo)
	return nil
}

func main() {
	in := flag.String("in", "in.chain", "input script")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		ch := &chain{comm: world, dt: 0.01}
		return script.Run(world, *in, script.Commands{
			"masses":   ch.create,
			"timestep": script.Into(&ch.dt),
			"beta":     script.Into(&ch.beta),
			"thermo":   script.Into(&ch.thermo),
			"run":      ch.run,
		})
	})
}
