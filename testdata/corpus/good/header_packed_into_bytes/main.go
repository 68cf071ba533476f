// The root packs a header into bytes; after the broadcast all ranks unpack the same count.
package main

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"math/rand/v2"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type header struct {
	Magic  uint32
	Frames int32
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		raw := make([]byte, 8)
		if c.Rank() == 0 {
			binary.LittleEndian.PutUint32(raw[4:], uint32(2+rand.IntN(2)))
		}
		if _, err := c.Ibcast(raw, 0).Wait(); err != nil {
			return err
		}
		var h header
		if err := binary.Read(bytes.NewReader(raw), binary.LittleEndian, &h); err != nil {
			return err
		}
		for range h.Frames {
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		for range binary.LittleEndian.Uint32(raw[4:]) {
			if err := c.BarrierTag("again"); err != nil {
				return err
			}
		}
		var buffer bytes.Buffer
		if c.Rank() == 0 {
			if err := gob.NewEncoder(&buffer).Encode([]string{"u", time.Now().String()}); err != nil {
				return err
			}
		}
		encoded := buffer.Bytes()
		if err := c.Bcast(&encoded, 0); err != nil {
			return err
		}
		var names []string
		if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&names); err != nil {
			return err
		}
		for _, name := range names {
			if err := c.BarrierTag(name); err != nil {
				return err
			}
		}
		return nil
	})
}
