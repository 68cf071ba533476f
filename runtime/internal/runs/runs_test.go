package runs

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomSet returns a set in memory, and the index of each of its bytes.
func randomSet(random *rand.Rand, memory []byte) (Set, []int) {
	var b Builder
	var indexes []int
	for range random.IntN(4) {
		offset, length := random.IntN(len(memory)/2), []int{0, 1, 3, 4, 8, 16}[random.IntN(6)]
		count, stride := random.IntN(6), []int{0, 4, 8, 20, 20, 33}[random.IntN(6)]
		if n := len(indexes); n > 0 && random.IntN(2) == 0 {
			offset = min(indexes[n-1]+1+max(stride-length, 0), len(memory)/2)
		}
		b.Add(offset, length, count, stride)
		for i := range count * length {
			indexes = append(indexes, offset+i/length*stride+i%length)
		}
	}
	return b.In(memory), indexes
}

func TestSetsAgainstListsOfBytes(t *testing.T) {
	random, memory := rand.New(rand.NewPCG(1, 2)), make([]byte, 400)
	fill := rand.NewChaCha8([32]byte{})
	for range 20_000 {
		fill.Read(memory)
		s, indexes := randomSet(random, memory)
		other, otherIndexes := randomSet(random, memory)
		shared := slices.ContainsFunc(indexes, func(i int) bool { return slices.Contains(otherIndexes, i) })
		if s.Overlaps(other) != shared {
			t.Fatalf("%v overlaps %v: got %v", indexes, otherIndexes, !shared)
		}
		repeats := len(slices.Compact(slices.Sorted(slices.Values(indexes)))) < len(indexes)
		if s.Len() != len(indexes) || s.Repeats() != repeats {
			t.Fatalf("%v has %d bytes, and repeats: %v", indexes, s.Len(), s.Repeats())
		}

		at := random.IntN(len(indexes) + 1)
		packed := make([]byte, random.IntN(len(indexes)+3))
		part := indexes[at:min(at+len(packed), len(indexes))]
		var want []byte
		for _, i := range part {
			want = append(want, memory[i])
		}
		if got := packed[:s.Pack(packed, at)]; !bytes.Equal(got, want) {
			t.Fatalf("packing %v from %d gave %v, want %v", indexes, at, got, want)
		}
		fill.Read(packed)
		want = bytes.Clone(memory)
		for n, i := range part {
			want[i] = packed[n]
		}
		if n := s.Unpack(packed, at); n != len(part) || !bytes.Equal(memory, want) {
			t.Fatalf("unpacking %d bytes into %v from %d went wrong", len(packed), indexes, at)
		}
	}
}

func TestCopier(t *testing.T) {
	const n = 24_000
	shapes := [][2]int{{n, n}, {8, 16}, {8, 24}, {12, 13}}
	for _, to := range shapes {
		for _, from := range shapes {
			set := func(shape [2]int) Set {
				var b Builder
				b.Add(0, shape[0], n/shape[0], shape[1])
				return b.In(make([]byte, 3*n))
			}
			dst, src, want, got := set(to), set(from), make([]byte, n), make([]byte, n)
			rand.NewChaCha8([32]byte{}).Read(want)
			src.Unpack(want, 0)
			Copier(dst, src)()
			if dst.Pack(got, 0); !bytes.Equal(got, want) {
				t.Errorf("copying runs of %v to runs of %v went wrong", from, to)
			}
		}
	}
}
