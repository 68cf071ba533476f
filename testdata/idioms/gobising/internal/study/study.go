// Package study reads the plan of a temperature scan and shares it with gob.
package study

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Study has a slice, so it cannot be broadcast as it is.
type Study struct {
	Size, Warmup, Sweeps int
	Temperatures         []float64
}

func read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := Study{Size: 8, Sweeps: 10}
	ints := map[string]*int{"size": &s.Size, "warmup": &s.Warmup, "sweeps": &s.Sweeps}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		key, rest, _ := strings.Cut(line, ":")
		if p := ints[key]; p != nil {
			if _, err := fmt.Sscan(rest, p); err != nil {
				return nil, err
			}
			continue
		}
		if key != "temperatures" {
			return nil, fmt.Errorf("unknown key %q", key)
		}
		for _, f := range strings.Fields(rest) {
			t, err := strconv.ParseFloat(f, 64)
			if err != nil {
				return nil, err
			}
			s.Temperatures = append(s.Temperatures, t)
		}
	}
	var buf bytes.Buffer
	err = gob.NewEncoder(&buf).Encode(s)
	return buf.Bytes(), err
}

// Share broadcasts the length of the encoding, 0 on failure, and then its bytes.
func Share(c *mpi.Comm, path string) (s Study, err error) {
	var blob []byte
	if c.Rank() == 0 {
		if blob, err = read(path); err != nil {
			log.Print(err)
			blob = nil
		}
	}
	n, err := mpi.BcastValue(c, len(blob), 0)
	if err != nil {
		return s, err
	}
	if n == 0 {
		return s, errors.New("no usable study")
	}
	if c.Rank() != 0 {
		blob = make([]byte, n)
	}
	if err := c.Bcast(blob, 0); err != nil {
		return s, err
	}
	err = gob.NewDecoder(bytes.NewReader(blob)).Decode(&s)
	return s, err
}
