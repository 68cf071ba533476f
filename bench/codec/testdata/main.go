// This is the program that bench/codec builds and runs.
//
// One operation encodes a value into a reused buffer and decodes it into a
// fresh value. gob is timed twice: with a new encoder and decoder for each
// value, as messages that stand alone need, and on one stream, which sends the
// types only once.
package main

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"log"
	"reflect"
	"slices"
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/mpivet/mpivet/bench/internal/harness"
	"github.com/mpivet/mpivet/runtime/codec"
)

// Rounds are many and short, so that the median is of one that nothing interrupted.
const (
	rounds    = 501
	roundTime = 200 * time.Microsecond
)

func main() {
	fmt.Println("| value | mpigen | msgp | gob, one stream | gob, each message alone |")
	fmt.Println("| --- | --- | --- | --- | --- |")
	row("record of 6 fields", codec.Codec[Record](_Shapes_mover_Record),
		Record{"some sixteen ch.", time.Unix(1e9, 5), "0123456789", 3, true, 1234.5})
	row("1,000 particles", codec.Codec[Particles](_Shapes_mover_Particles), particles(1000))
	row("tree of 1,023 nodes", codec.Codec[Node](_Shapes_mover_Tree), *tree(10))
	row("100 strings and a map of 100", codec.Codec[Report](_Shapes_mover_Report), report(100))
}

func particles(n int) Particles {
	all := make(Particles, n)
	for i := range all {
		x := 1 / float64(i+3)
		all[i] = Particle{int64(i), "electron", [3]float64{x, 2 * x, 3 * x}, [3]float64{-x, x, x / 7}, slices.Repeat([]float64{x}, 1+i%15)}
	}
	return all
}

func tree(depth int) *Node {
	if depth == 0 {
		return nil
	}
	return &Node{1 / float64(depth+2), tree(depth - 1), tree(depth - 1)}
}

func report(n int) Report {
	r := Report{Counts: map[string]int{}}
	for i := range n {
		r.Lines = append(r.Lines, fmt.Sprintf("step %d has converged", i))
		r.Counts[fmt.Sprint("cell", i)] = i * 1000
	}
	return r
}

type msgpPointer[T any] interface {
	*T
	msgp.Marshaler
	msgp.Unmarshaler
}

// roundTrips returns the contenders in the order of the table. Each one copies *v to *out.
func roundTrips[T any, P msgpPointer[T]](ours codec.Codec[T], v, out *T) []func() {
	var (
		buf            []byte
		stream, single bytes.Buffer
		err            error
	)
	encoder, decoder := gob.NewEncoder(&stream), gob.NewDecoder(&stream)
	return []func(){
		func() {
			buf, err = ours.Append(buf[:0], v)
			check(err)
			check(ours.Parse(buf, out))
		},
		func() {
			buf, err = P(v).MarshalMsg(buf[:0])
			check(err)
			_, err = P(out).UnmarshalMsg(buf)
			check(err)
		},
		func() {
			check(encoder.Encode(v))
			check(decoder.Decode(out))
		},
		func() {
			check(gob.NewEncoder(&single).Encode(v))
			check(gob.NewDecoder(&single).Decode(out))
		},
	}
}

// row times the contenders in turn, so that a change in load falls on all alike, and prints medians.
func row[T any, P msgpPointer[T]](name string, ours codec.Codec[T], v T) {
	var out, zero T
	trips := roundTrips[T, P](ours, &v, &out)
	times, calls := make([][]float64, len(trips)), make([]int, len(trips))
	for range rounds {
		for i, trip := range trips {
			start, n := time.Now(), max(calls[i], 1)
			for range n {
				out = zero
				trip()
			}
			each := time.Since(start).Seconds() / float64(n)
			times[i], calls[i] = append(times[i], each*1e6), max(n, int(roundTime.Seconds()/each))
		}
	}
	for i, trip := range trips {
		out = zero
		if trip(); !reflect.DeepEqual(out, v) {
			log.Fatalf("%s: contender %d changed the value", name, i)
		}
	}
	fmt.Printf("| %s | %.2f µs |", name, harness.Median(times[0]))
	for _, other := range times[1:] {
		fmt.Printf(" %.2f µs (%.2f×) |", harness.Median(other), harness.Median(other)/harness.Median(times[0]))
	}
	fmt.Println()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
