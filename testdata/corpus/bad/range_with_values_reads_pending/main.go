//corpus:unseen

// The loop takes the values too.
package main

import (
	"errors"
	"fmt"
	"log"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type packet struct {
	seq  int
	data [4]float64
}

func (p *packet) size() int { return len(p.data) }

func describe(buf []float64) string { return fmt.Sprintf("%d of %d at %p", len(buf), cap(buf), buf) }

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		p, buf := new(packet), make([]float64, 4, 8)
		rows := [][]float64{buf, make([]float64, 4)}
		a, b := c.Irecv(&p.data, c.Rank(), 0), c.Irecv(buf, c.Rank(), 1) // BUG: inflight
		p.seq = p.size() + int(unsafe.Sizeof(*p))
		for range p.data {
			p.seq++
		}
		for i := range &p.data {
			p.seq += i
		}
		for i, v := range buf { // BUG: inflight
			rows[1][i] = v // BUG: inflight
		}
		rows[0], rows[1] = rows[1], rows[0]
		clear(rows[0])
		first, view := &buf[0], (*[4]float64)(buf)
		longer := append(buf, 5)
		longer[4]++
		copy(buf[:0], rows[0])
		clear(buf[4:])
		var boxed any = buf
		log.Print(describe(buf), buf == nil, len(slices.Clip(buf)), reflect.ValueOf(boxed).Len())
		defer func() { fmt.Println(*first, view[1], p.data) }()
		runtime.KeepAlive(p)
		return errors.Join(c.Send(rows[0], c.Rank(), 0), c.Send(rows[0], c.Rank(), 1), mpi.WaitAll(a, b))
	})
}
