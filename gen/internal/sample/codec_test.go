package sample

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"
	"weak"

	"github.com/mpivet/mpivet/gen/internal/sample/geom"
	"github.com/mpivet/mpivet/runtime/codec"
	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	structures = codec.Codec[Structure](_forms_mover_Structure)
	marshalers = codec.Codec[Marshalers](_forms_mover_Marshalers)
	chains     = codec.Codec[*Chain](_forms_mover_Chain)
	lossies    = codec.Codec[Lossy](_forms_mover_Lossy)
)

// bothWays runs a test on a generated codec, and on the one that a generic scope would build.
func bothWays[T any](t *testing.T, generated codec.Codec[T], test func(*testing.T, codec.Codec[T])) {
	t.Run("generated", func(t *testing.T) { test(t, generated) })
	t.Run("reflected", func(t *testing.T) { test(t, reflected[T]()) })
}

func reflected[T any]() codec.Codec[T] {
	c, _, err := codec.Reflect[T](_forms_codec_0, _forms_codec_1)
	ok(err)
	return c
}

func trip[T any](c codec.Codec[T], v T) (got T, err error) {
	data, err := c.Append(nil, &v)
	if err == nil {
		err = c.Parse(data, &got)
	}
	return got, err
}

// randomize fills v, unexported fields too, with a mix of nil, empty and full references.
func randomize(r *rand.Rand, v reflect.Value, depth int) {
	v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem()
	fresh := func(t reflect.Type) reflect.Value {
		p := reflect.New(t)
		randomize(r, p.Elem(), depth-1)
		return p
	}
	n := min(r.IntN(5), depth) - 1 // a length, or -1 for nil
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(r.IntN(2) == 1)
	case v.CanInt():
		v.SetInt(int64(r.Uint64()))
	case v.CanUint():
		v.SetUint(r.Uint64())
	case v.CanFloat():
		v.SetFloat(r.NormFloat64())
	case v.CanComplex():
		v.SetComplex(complex(r.NormFloat64(), r.NormFloat64()))
	case kind == reflect.String:
		v.SetString(strings.Repeat(string(rune(r.IntN(1000))), r.IntN(3)*r.IntN(40)))
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "_" {
				randomize(r, value, depth)
			}
		}
	case kind == reflect.Array:
		for i := range v.Len() {
			randomize(r, v.Index(i), depth)
		}
	case n < 0:
	case kind == reflect.Pointer:
		v.Set(fresh(v.Type().Elem()))
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			randomize(r, v.Index(i), depth-1)
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range n {
			v.SetMapIndex(fresh(v.Type().Key()).Elem(), fresh(v.Type().Elem()).Elem())
		}
	}
}

func randomStructure(seed uint64) *Structure {
	v := new(Structure)
	randomize(rand.New(rand.NewPCG(seed, 0)), reflect.ValueOf(v).Elem(), 5)
	return v
}

func TestRoundTrip(t *testing.T) { bothWays(t, structures, testRoundTrip) }

func testRoundTrip(t *testing.T, structures codec.Codec[Structure]) {
	for seed := range uint64(1000) {
		got, want := new(Structure), randomStructure(seed)
		if err := structures.Parse(must(structures.Append(nil, want)), got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %v\n got %#v\nwant %#v", seed, err, got, want)
		}
	}
}

// Any part of a decoded value can have a finalizer, and keeps no other part alive.
func TestDecodedPartsAreOrdinary(t *testing.T) { bothWays(t, chains, testDecodedPartsAreOrdinary) }

func testDecodedPartsAreOrdinary(t *testing.T, chains codec.Codec[*Chain]) {
	var sent *Chain
	for range 40 {
		sent = &Chain{make([]byte, 24), sent}
	}
	var (
		nodes []weak.Pointer[Chain]
		loads []weak.Pointer[byte]
	)
	last := must(trip(chains, sent))
	for ; last.Next != nil; last = last.Next {
		runtime.SetFinalizer(last, nil) // fatal inside a shared block
		nodes, loads = append(nodes, weak.Make(last)), append(loads, weak.Make(&last.Load[0]))
	}
	runtime.GC()
	for i := range nodes {
		if nodes[i].Value() != nil || loads[i].Value() != nil {
			t.Fatalf("the last node keeps node %d alive", i)
		}
	}
	runtime.KeepAlive(last)
}

func TestTimes(t *testing.T) {
	when := time.Date(1880, 1, 2, 3, 4, 5, 6, time.UTC)
	sent := []time.Time{{}, when, when.Local(), time.Now(), when.AddDate(20_000, 0, 0)}
	for _, offset := range []int{-(4*3600 + 56*60 + 2), -60, -1, 0, 1, 1e7} {
		sent = append(sent, when.In(time.FixedZone("LMT", offset)), when.In(time.FixedZone("", offset)))
	}
	for i, got := range must(trip(marshalers, Marshalers{Times: sent})).Times {
		want := sent[i].Round(0)
		if got.String() != want.String() || !got.Equal(want) || i < 5 && got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	_, missing := os.Open(filepath.Join(t.TempDir(), "missing"))
	sent := []error{nil, io.EOF, syscall.ENOENT, missing, errors.New("EOF"),
		fmt.Errorf("both %w and %w", context.Canceled, mpi.ErrTruncated), errors.Join(strconv.ErrRange, ErrSecret)}
	for i, got := range must(trip(marshalers, Marshalers{Errs: sent})).Errs {
		if fmt.Sprint(got) != fmt.Sprint(sent[i]) || (got == sent[i]) != (i < 3) {
			t.Errorf("got %#v, want %#v", got, sent[i])
		}
		for _, target := range []error{io.EOF, fs.ErrNotExist, syscall.ENOENT, context.Canceled, mpi.ErrTruncated, strconv.ErrRange} {
			if errors.Is(got, target) != errors.Is(sent[i], target) {
				t.Errorf("%v: errors.Is for %v changed on the way", got, target)
			}
		}
	}
	wantError(t, failure(trip(marshalers, Marshalers{Errs: []error{(*fs.PathError)(nil)}})), mpi.ErrBuffer, "*fs.PathError")
}

func TestKeysThatCollide(t *testing.T) { bothWays(t, lossies, testKeysThatCollide) }

func testKeysThatCollide(t *testing.T, lossies codec.Codec[Lossy]) {
	now, nan := time.Now(), math.NaN()
	wantError(t, failure(trip(lossies, Lossy{ByTime: map[time.Time]int{now: 1, now.Round(0): 2}})), mpi.ErrBuffer, "map key")
	wantError(t, failure(trip(lossies, Lossy{ByPart: map[Part]int{{1, 1}: 1, {1, 2}: 2}})), mpi.ErrBuffer, "map key {1 ")
	wantError(t, failure(trip(lossies, Lossy{ByWhole: map[Folded]int{{"a"}: 1, {"A"}: 2}})), mpi.ErrType, "map[sample.Folded]int")

	got := must(trip(lossies, Lossy{
		ByTime:    map[time.Time]int{now: 1, now.Add(1): 2},
		ByPart:    map[Part]int{{nan, 1}: 1, {nan, 2}: 2},
		ByPointer: map[*Part]int{{1, 1}: 1, {1, 2}: 2},
	}))
	same([]int{len(got.ByTime), len(got.ByPart), len(got.ByPointer)}, []int{2, 2, 2})
}

func someMarshalers() *Marshalers {
	when := time.Date(2030, 1, 2, 3, 4, 5, 6, time.UTC)
	return &Marshalers{
		When:     when,
		Times:    []time.Time{{}, when.In(time.FixedZone("", 3600*5+1800+60))},
		Ref:      &when,
		Addr:     netip.MustParseAddr("::1"),
		URL:      must(url.Parse("file:///" + strings.Repeat("long", 100))),
		Huge:     new(big.Int).Lsh(big.NewInt(-3), 200),
		Handle:   geom.NewHandle(7),
		Stamped:  Stamped{when, "not dropped"},
		Secret:   Secret{"text"},
		ByTime:   map[string]time.Time{"": when},
		Guarded:  &Guarded{Count: 3},
		Duration: time.Hour,
		Errs:     []error{nil, io.EOF},
		Pattern:  regexp.MustCompile("a+"),
		Sealed:   []geom.Sealed{must(geom.DecodeSealed([]byte{9}))},
	}
}

func TestMarshalers(t *testing.T) { bothWays(t, marshalers, testMarshalers) }

func testMarshalers(t *testing.T, marshalers codec.Codec[Marshalers]) {
	sent, got := someMarshalers(), new(Marshalers)
	sent.Guarded.OnDone = func() {}
	if err := marshalers.Parse(must(marshalers.Append(nil, sent)), got); err != nil || !reflect.DeepEqual(got, someMarshalers()) {
		t.Errorf("got %+v, %v", got, err)
	}
	sent.Secret.Value = 1
	if _, err := marshalers.Append(nil, sent); !errors.Is(err, ErrSecret) || !errors.Is(err, mpi.ErrBuffer) {
		t.Errorf("a marshaler's failure gave %v", err)
	}
}

func TestShortAndLongInput(t *testing.T) { bothWays(t, structures, testShortAndLongInput) }

func testShortAndLongInput(t *testing.T, structures codec.Codec[Structure]) {
	for seed := range uint64(5) {
		data := must(structures.Append(nil, randomStructure(seed)))
		for n := range len(data) + 2 {
			var got Structure
			err := structures.Parse(slices.Concat(data, []byte{0})[:n], &got)
			if n != len(data) && !errors.Is(err, mpi.ErrType) {
				t.Fatalf("seed %d: %d of %d bytes gave %v", seed, n, len(data), err)
			}
		}
	}
}

// allocated returns how many bytes f allocates.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestOversizedLengths(t *testing.T) {
	nests, tries := _forms_mover_Nest, _forms_mover_Trie
	for _, n := range []uint64{1 << 24, 1 << 40, 1<<63 - 1, 1<<64 - 1} {
		length := binary.AppendUvarint(nil, n)
		var errs []error
		bytes := allocated(func() {
			errs = append(errs, nests.Parse(length, new(Nest)), tries.Parse(length, new(Trie)),
				chains.Parse(append([]byte{1}, length...), new(*Chain)),
				_Coded_mover_Message.Parse(length, new(Note)))
		})
		if slices.Contains(errs, nil) || bytes > 1<<20 {
			t.Errorf("length %d: allocated %d bytes, errors %v", n, bytes, errs)
		}
	}

	// Each level announces a length that the rest of the input could hold, were it the only one.
	data := slices.Repeat(binary.AppendUvarint(nil, 10_000), 10_000)
	var err error
	if bytes := allocated(func() { err = nests.Parse(data, new(Nest)) }); err == nil || bytes > 100*uint64(len(data)) {
		t.Errorf("nested lengths: allocated %d bytes for %d, error %v", bytes, len(data), err)
	}
}

func TestDepthLimit(t *testing.T) { bothWays(t, chains, testDepthLimit) }

func testDepthLimit(t *testing.T, chains codec.Codec[*Chain]) {
	var c *Chain
	for range codec.MaxDepth {
		c = &Chain{Next: c}
	}
	data := must(chains.Append(nil, &c))
	if err := chains.Parse(data, new(*Chain)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	c = &Chain{Next: c}
	if _, err := chains.Append(nil, &c); !errors.Is(err, mpi.ErrBuffer) {
		t.Errorf("encoding past the limit: %v", err)
	}
	if err := chains.Parse(append([]byte{1, 0}, data...), new(*Chain)); err == nil || !strings.Contains(err.Error(), "nested more than") {
		t.Errorf("decoding past the limit: %v", err)
	}
}

func TestCycles(t *testing.T) { bothWays(t, structures, testCycles) }

func testCycles(t *testing.T, structures codec.Codec[Structure]) {
	ring := &Chain{Load: make([]byte, 6<<20)}
	ring.Next = &Chain{Next: &Chain{Next: ring}}
	nest, trie, tree := make(Nest, 2), Trie{}, new(Tree[int])
	nest[0], nest[1], trie["a"], trie["b"], tree.Kids = nest, nest, trie, Trie{"c": trie}, []*Tree[int]{tree, tree}
	var loop Loop
	loop = &loop
	for i, v := range []Structure{{Chain: ring}, {Nest: nest}, {Trie: trie}, {Numbers: tree}, {Loop: loop}} {
		var err error
		if bytes := allocated(func() { _, err = structures.Append(nil, &v) }); err == nil || !strings.HasSuffix(err.Error(), "it is cyclic") || bytes > 8<<20 {
			t.Errorf("value %d: allocated %d bytes, error %v", i, bytes, err)
		}
	}

	// Neither sharing nor a shorter slice of the same array is a cycle, however deep it lies.
	shared := make(Nest, 2)
	shared[1] = shared[:1]
	for deep, depth := (Nest{shared, shared}), 0; depth < 70; deep, depth = (Nest{deep, shared}), depth+1 {
		if _, err := structures.Append(nil, &Structure{Nest: deep}); err != nil {
			t.Fatalf("depth %d: %v", depth, err)
		}
	}
}

// fuzz checks that any input is refused, or gives a value that travels again.
func fuzz[T any](f *testing.F, c codec.Codec[T], seeds ...*T) {
	for _, seed := range seeds {
		f.Add(must(c.Append(nil, seed)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var v T
		if err := c.Parse(data, &v); err != nil {
			if !errors.Is(err, mpi.ErrType) {
				t.Fatal(err)
			}
			return
		}
		// A marshaler may refuse what its unmarshaler accepted.
		if again, err := c.Append(nil, &v); err == nil {
			if err := c.Parse(again, new(T)); err != nil && reflect.TypeFor[T]() != reflect.TypeFor[Marshalers]() {
				t.Fatal(err)
			}
		}
	})
}

func FuzzStructure(f *testing.F) {
	fuzz(f, structures, new(Structure), randomStructure(1), randomStructure(2))
}
func FuzzReflected(f *testing.F) {
	fuzz(f, reflected[Structure](), new(Structure), randomStructure(1), randomStructure(2))
}
func FuzzMarshalers(f *testing.F) { fuzz(f, marshalers, new(Marshalers), someMarshalers()) }
