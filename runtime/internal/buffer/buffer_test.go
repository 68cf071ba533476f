package buffer

import (
	"errors"
	"net/url"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/race"
)

// transfer moves a message from one value to another as the runtime does.
func transfer(from, to any) error {
	var send, recv Buffer
	defer send.Release()
	defer recv.Release()
	if err := errors.Join(send.ForSend(from), recv.ForRecv(to)); err != nil {
		return err
	}
	if err := recv.Fit(send.Layout, len(send.Data)); err != nil {
		return err
	}
	copy(recv.Data, send.Data)
	return recv.Deliver(to)
}

type note struct{ Text string }

func (n note) MarshalBinary() ([]byte, error)  { return []byte(n.Text), nil }
func (n *note) UnmarshalBinary(b []byte) error { n.Text = string(b); return nil }

// set is held directly in an interface's data word.
type set map[string]bool

func (s set) MarshalBinary() (b []byte, _ error) {
	for key := range s {
		b = append(b, key...)
	}
	return b, nil
}
func (s *set) UnmarshalBinary(b []byte) error { *s = set{string(b): true}; return nil }

var errBroken = errors.New("broken")

type broken struct{ P *int }

func (broken) MarshalBinary() ([]byte, error) { return nil, errBroken }
func (*broken) UnmarshalBinary([]byte) error  { return errBroken }

type flatMarshaler struct{ N int }

func (flatMarshaler) MarshalBinary() ([]byte, error) { return nil, errBroken }
func (*flatMarshaler) UnmarshalBinary([]byte) error  { return errBroken }

type overriding struct {
	note
	Mark byte
}

func (o overriding) MarshalBinary() ([]byte, error) { return append([]byte{o.Mark}, o.Text...), nil }
func (o *overriding) UnmarshalBinary(b []byte) error {
	o.Mark = b[0]
	return o.note.UnmarshalBinary(b[1:])
}

type genericOverriding[T ~byte] struct {
	note
	Mark T
}

func (o genericOverriding[T]) MarshalBinary() ([]byte, error) {
	return append([]byte{byte(o.Mark)}, o.Text...), nil
}

func (o *genericOverriding[T]) UnmarshalBinary(b []byte) error {
	o.Mark = T(b[0])
	return o.note.UnmarshalBinary(b[1:])
}

type (
	stamped struct {
		time.Time
		N int
	}
	embedsPointer struct {
		*note
		N int
	}
	embedsTrivial struct {
		broken
		N int
	}
	embedsDeeply           struct{ stamped }
	genericPromoted[T any] struct {
		note
		V T
	}
	halfPromoted struct {
		note
		N int
	}
)

func (halfPromoted) MarshalBinary() ([]byte, error) { return nil, nil }

func TestTransfer(t *testing.T) {
	when := time.Unix(1e9, 5).UTC()
	for _, test := range []struct{ from, to, want any }{
		{7, new(int), new(7)},
		{new(1.5), make([]float64, 2), []float64{1.5, 0}},
		{[3]int8{1, 2, 3}, new([]int8), &[]int8{1, 2, 3}},
		{[]float64{1, 2, 3}, new([3]float64), &[3]float64{1, 2, 3}},
		{&[]int{1, 2, 3, 4}, new([][2]int), &[][2]int{{1, 2}, {3, 4}}},
		{[]int(nil), &[]int{1}, &[]int{}},
		{[]int{}, []int(nil), []int(nil)},
		{struct{}{}, new(struct{}), new(struct{})},
		{"text", new("longer text"), new("text")},
		{new(""), new("old"), new("")},
		{"ab", new([]byte), &[]byte{'a', 'b'}},
		{note{"hi"}, new(note), &note{"hi"}},
		{set{"k": true}, new(set), &set{"k": true}},
		{&when, new(time.Time), &when},
		{url.URL{Path: "/p"}, new(url.URL), &url.URL{Path: "/p"}},
		{flatMarshaler{3}, new(flatMarshaler), &flatMarshaler{3}},
		{overriding{note{"a"}, 2}, new(overriding), &overriding{note{"a"}, 2}},
		{genericOverriding[byte]{note{"a"}, 2}, new(genericOverriding[byte]), &genericOverriding[byte]{note{"a"}, 2}},
	} {
		if err := transfer(test.from, test.to); err != nil || !reflect.DeepEqual(test.to, test.want) {
			t.Errorf("%T to %T: got %v, %v; want %v", test.from, test.to, test.to, err, test.want)
		}
	}
}

func TestTransferErrors(t *testing.T) {
	for _, test := range []struct {
		from, to any
		want     error
	}{
		{1, 1, errs.ErrBuffer},
		{"a", "a", errs.ErrBuffer},
		{note{}, note{}, errs.ErrBuffer},
		{1, new(int64), errs.ErrType},
		{note{"a"}, new([]byte), errs.ErrType},
		{[]int{1, 2, 3}, new([][2]int), errs.ErrType},
		{[]int{1}, new([][0]int), errs.ErrType},
		{[]int{1, 2}, make([]int, 1, 8), errs.ErrTruncated},
		{[]int{1, 2}, new(int), errs.ErrTruncated},
		{broken{}, new(note), errBroken},
		{note{}, new(broken), errBroken},
	} {
		if err := transfer(test.from, test.to); !errors.Is(err, test.want) {
			t.Errorf("%T to %T: got %v, want %v", test.from, test.to, err, test.want)
		}
	}
}

func TestRefusedBuffers(t *testing.T) {
	for want, values := range map[string][]any{
		"nil":                 {nil, (*int)(nil), (*[]int)(nil), (*string)(nil), (*note)(nil)},
		"points to a pointer": {new(*int), new(*[]int), new(*note)},
		"interface":           {new(any)},
		"unsafe.Pointer":      {unsafe.Pointer(new(int))},
		"is not a number":     {[]*int{}, [][]int{}, []string{}, map[int]int{}, new(uintptr), func() {}, make(chan int)},
		"field S":             {&struct{ S []int }{}, []struct{ S string }{}},
		"promoted": {&stamped{}, &embedsPointer{}, &embedsTrivial{}, &embedsDeeply{}, &halfPromoted{},
			&genericPromoted[int]{}, &struct{ time.Time }{}, stamped{}},
	} {
		for _, v := range values {
			var b Buffer
			for _, err := range []error{b.ForSend(v), b.ForRecv(v)} {
				if !errors.Is(err, errs.ErrBuffer) || !strings.Contains(err.Error(), want) {
					t.Errorf("%T: got %v, want ErrBuffer with %q", v, err, want)
				}
			}
		}
	}
}

func TestResizingReusesCapacity(t *testing.T) {
	backing := make([]int, 4)
	s := backing[:1]
	if err := transfer([]int{1, 2, 3}, &s); err != nil || len(s) != 3 || cap(s) != 4 || backing[2] != 3 {
		t.Errorf("got %v of capacity %d in %v, %v", s, cap(s), backing, err)
	}
}

//go:noinline
func growStack(depth int) byte {
	var frame [1024]byte
	if depth > 0 {
		frame[depth] = growStack(depth - 1)
	}
	return frame[depth/2]
}

func TestReceiveSurvivesAMovingStack(t *testing.T) {
	var x [4]byte
	var n note
	var whole, part, text Buffer
	if err := errors.Join(whole.ForRecv(&x), text.ForRecv(&n)); err != nil {
		t.Fatal(err)
	}
	growStack(500)
	runtime.GC()
	if err := errors.Join(part.ForSend(&x[3]), text.Fit(text.Layout, 2)); err != nil {
		t.Fatal(err)
	}
	if whole.stage == nil || !whole.Overlaps(&part) {
		t.Errorf("staged = %t, overlaps its part = %t", whole.stage != nil, whole.Overlaps(&part))
	}
	copy(whole.Data, "abcd")
	copy(text.Data, "hi")
	if err := errors.Join(whole.Deliver(&x), text.Deliver(&n)); err != nil || string(x[:]) != "abcd" || n.Text != "hi" {
		t.Errorf("got %q, %q, %v", x, n.Text, err)
	}
}

func TestFlatBuffersDoNotAllocate(t *testing.T) {
	from, to := make([]float64, 8), make([]float64, 8)
	allocs := testing.AllocsPerRun(1000, func() {
		x, y, resized := from[0]+1, 0.0, to[:0]
		if transfer(from[:4], to[2:]) != nil || transfer(x, &y) != nil || transfer(&x, &resized) != nil {
			t.Error("transfer failed")
		}
	})
	// The race detector makes sync.Pool drop some of what it is given.
	if allocs > 0 && !race.Enabled {
		t.Errorf("%v allocations", allocs)
	}
}
