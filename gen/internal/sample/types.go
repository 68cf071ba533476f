package sample

import (
	"errors"
	"math/big"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/mpivet/mpivet/gen/internal/sample/geom"
)

// A Cell is flat, with padding and a bool.
type Cell struct {
	Alive bool
	Mass  float64
	level int8
}

// A Row is a named slice of flat arrays.
type Row []geom.Vec

// A Note is a small type that is not flat.
type Note struct {
	Text  string
	Ranks []int
}

// A Pair is generic.
type Pair[K comparable, V any] struct {
	Key   K
	Value V
}

// A Tree is generic and recursive.
type Tree[T any] struct {
	Value T
	Kids  []*Tree[T]
}

// A Chain recurs through a pointer.
type Chain struct {
	Load []byte
	Next *Chain
}

type (
	// A Nest recurs through a slice alone.
	Nest []Nest
	// A Trie recurs through a map alone.
	Trie map[string]Trie
	// A Loop recurs through a pointer alone.
	Loop *Loop

	// Real is an alias.
	Real = float32

	flag    bool
	name    string
	timeRef *time.Time
)

// Structure holds one of each form that needs no marshaler.
type Structure struct {
	Flag     flag
	Small    int8
	Big      uint64
	Real     Real
	Complex  complex128
	Name     name
	Bytes    []byte
	Flags    []bool
	Cells    []Cell
	Grid     [2][]string
	Ragged   [][]float64
	Index    map[string][]int
	ByCell   map[Pair[int8, string]]map[int]bool
	Set      map[struct{}]struct{}
	Nothings []struct{}
	Hollow   [][0]string
	Pointer  **Note
	Array    *[2]name
	Inline   struct{ A, b string }
	Mesh     geom.Mesh
	Tree     Tree[Pair[string, Real]]
	Numbers  *Tree[int]
	Chain    *Chain
	Nest     Nest
	Trie     Trie
	Loop     Loop
	Note     // embedded
	hidden   map[int]string
	_        string
}

// Marshalers holds types that encode themselves, and ones that only seem to.
type Marshalers struct {
	When     time.Time
	Times    []time.Time
	Ref      timeRef
	Addr     netip.Addr
	URL      *url.URL
	Huge     *big.Int // has GobEncode, but no MarshalBinary
	Handle   geom.Handle
	Stamped  Stamped
	Secret   Secret
	ByTime   map[string]time.Time
	Guarded  *Guarded
	Duration time.Duration
	Errs     []error
	Pattern  *regexp.Regexp
	Sealed   []geom.Sealed
}

//mpi:codec geom.EncodeSealed geom.DecodeSealed
//mpi:codec encodePattern decodePattern

func encodePattern(r *regexp.Regexp) ([]byte, error)    { return []byte(r.String()), nil }
func decodePattern(data []byte) (*regexp.Regexp, error) { return regexp.Compile(string(data)) }

// Lossy has maps whose keys do not travel whole.
type Lossy struct {
	ByTime    map[time.Time]int
	ByPart    map[Part]int
	ByPointer map[*Part]int
	ByWhole   map[Folded]int
}

// A Part travels in part.
type Part struct {
	Sent float64
	Kept int `mpi:"-"`
}

// Folded loses its case on arrival.
type Folded struct{ Text string }

// MarshalBinary implements encoding.BinaryMarshaler.
func (f Folded) MarshalBinary() ([]byte, error) { return []byte(f.Text), nil }

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (f *Folded) UnmarshalBinary(data []byte) error {
	f.Text = strings.ToLower(string(data))
	return nil
}

// Stamped has a promoted marshaler, which would drop its Label.
type Stamped struct {
	time.Time
	Label string
}

// Guarded has fields that stay behind.
type Guarded struct {
	Lock   sync.Mutex `mpi:"-"`
	OnDone func()     `mpi:"-"`
	Count  int
}

// A Secret can travel only through its marshaler.
type Secret struct{ Value any }

// ErrSecret is what a Secret's marshaler returns for a value that is not a string.
var ErrSecret = errors.New("a secret must be a string")

// MarshalBinary implements encoding.BinaryMarshaler.
func (s Secret) MarshalBinary() ([]byte, error) {
	text, ok := s.Value.(string)
	if !ok && s.Value != nil {
		return nil, ErrSecret
	}
	return []byte(text), nil
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (s *Secret) UnmarshalBinary(data []byte) error {
	if len(data) > 0 {
		s.Value = string(data)
	}
	return nil
}
