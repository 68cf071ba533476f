// Words are hashed to owners and travel as gob, with subcommands chosen by the command line.
package main

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var corpus = strings.Fields("the quick brown fox jumps over the lazy dog and the dog sleeps")

type counts map[string]int

func (c counts) MarshalBinary() ([]byte, error) {
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(map[string]int(c))
	return buf.Bytes(), err
}

func (c *counts) UnmarshalBinary(data []byte) error {
	return gob.NewDecoder(bytes.NewReader(data)).Decode((*map[string]int)(c))
}

func ownerOf(word string, size int) int {
	h := fnv.New32a()
	io.WriteString(h, word)
	return int(h.Sum32() % uint32(size))
}

func shuffle(c *mpi.Comm) (counts, error) {
	rank, size := c.Rank(), c.Size()
	outgoing := make([]counts, size)
	for i := range outgoing {
		outgoing[i] = counts{}
	}
	for i := rank; i < len(corpus); i += size {
		outgoing[ownerOf(corpus[i], size)][corpus[i]]++
	}
	mine := outgoing[rank]
	for distance := 1; distance < size; distance++ {
		dest, source := (rank+distance)%size, (rank-distance+size)%size
		var theirs counts
		if _, err := c.Sendrecv(outgoing[dest], dest, distance, &theirs, source, distance); err != nil {
			return nil, err
		}
		for word, n := range theirs {
			mine[word] += n
		}
	}
	return mine, nil
}

var commands = map[string]func(*mpi.Comm, counts) error{
	"total": func(c *mpi.Comm, mine counts) error {
		n := 0
		for k := range maps.Values(mine) {
			n += k
		}
		n, err := mpi.AllreduceValue(c, n, mpi.Sum)
		if err != nil {
			return err
		}
		if got, want := n, len(corpus); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return nil
	},
	"list": func(c *mpi.Comm, mine counts) error {
		for turn := range c.Size() {
			if turn == c.Rank() {
				for _, word := range slices.Sorted(maps.Keys(mine)) {
					fmt.Println(word, mine[word])
				}
			}
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		return nil
	},
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{"total", "list"}
	}
	mine, err := shuffle(world)
	if err != nil {
		return err
	}
	for _, name := range names {
		command, ok := commands[name]
		if !ok {
			if world.Rank() == 0 {
				fmt.Fprintln(os.Stderr, "unknown command", name)
			}
			continue
		}
		if err := command(world, mine); err != nil {
			return err
		}
	}
	return nil
}
