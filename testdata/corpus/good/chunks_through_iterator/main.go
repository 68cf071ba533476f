// An iterator yields chunks while it receives the next one into the other buffer.
package main

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"iter"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const chunks, chunkSize = 6, 32

func incoming(c *mpi.Comm, from int) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		var buffers [2][chunkSize]byte
		req := c.Irecv(buffers[0][:], from, 0)
		for i := range chunks {
			if _, err := req.Wait(); err != nil {
				yield(nil, err)
				return
			}
			if i+1 < chunks {
				req = c.Irecv(buffers[(i+1)%2][:], from, 0)
			}
			if !yield(buffers[i%2][:], nil) {
				req.Cancel()
				req.Wait()
				return
			}
		}
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if c.Rank() != 0 {
			for i := range chunks {
				if err := c.Send(bytes.Repeat([]byte{byte(i)}, chunkSize), 0, 0); err != nil {
					return err
				}
			}
			return nil
		}
		var sum uint32
		for from := 1; from < c.Size(); from++ {
			for chunk, err := range incoming(c, from) {
				if err != nil {
					return err
				}
				sum = crc32.Update(sum, crc32.IEEETable, chunk)
			}
		}
		fmt.Println(sum)
		return nil
	})
}
