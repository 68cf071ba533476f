// Local conditions start a request in one place and complete it in another.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type link struct {
	peer   int
	active bool
	buf    []byte
	req    *mpi.Request
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		links := []link{{peer: c.Rank() - 1}, {peer: c.Rank() + 1}}
		for i := range links {
			l := &links[i]
			l.active, l.buf = l.peer >= 0 && l.peer < c.Size(), make([]byte, 8)
			if l.active {
				l.req = c.Irecv(l.buf, l.peer, 0)
			}
		}
		verbose := os.Getenv("VERBOSE") != ""
		noisy := rand.IntN(2) == 0
		var self *mpi.Request
		note := make([]byte, 1)
		if noisy && !verbose {
			self = c.Irecv(note, c.Rank(), 1)
		}
		for _, l := range links {
			if !l.active {
				continue
			}
			if err := c.Send([]byte("hello"), l.peer, 0); err != nil {
				return err
			}
		}
		if !(verbose || !noisy) {
			if err := c.Send(byte(1), c.Rank(), 1); err != nil {
				return err
			}
			if _, err := self.Wait(); err != nil {
				return err
			}
		}
		note[0]++
		for _, l := range links {
			if l.active {
				if _, err := l.req.Wait(); err != nil {
					return err
				}
			}
			fmt.Println(string(l.buf))
		}
		return nil
	})
}
