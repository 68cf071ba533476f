package wire

import (
	"math"
	"reflect"
	"testing"
)

type sample struct {
	N        int64
	U        uint64
	F        float64
	A, B     bool
	Text     string
	Data     []byte
	Children []sample
	Extra    *float64
}

func describe(c *Coder, s *sample) {
	Int(c, &s.N)
	Int(c, &s.U)
	Float(c, &s.F)
	Bools(c, &s.A, &s.B)
	Bytes(c, &s.Data)
	String(c, &s.Text)
	Slice(c, &s.Children, describe)
	Pointer(c, &s.Extra, Float)
}

func (s *sample) describe(c *Coder) { describe(c, s) }

var full = sample{
	N: math.MinInt64, U: math.MaxUint64, F: -0.1, B: true, Text: "größe\x00", Data: []byte{0, 255},
	Children: []sample{{}, {N: 64, A: true, Data: []byte("more"), Extra: new(0.0)}},
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	var got sample
	if err := Read(Write(full.describe), got.describe); err != nil || !reflect.DeepEqual(got, full) {
		t.Errorf("got %+v, %v; want %+v", got, err, full)
	}
}

func TestDataOfAnotherLengthIsRefused(t *testing.T) {
	data := append(Write(full.describe), 0)
	for n := range len(data) + 1 {
		if err := Read(data[:n], new(sample).describe); (err == nil) != (n == len(data)-1) {
			t.Errorf("%d of %d bytes: got %v", n, len(data)-1, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(Write(full.describe))
	f.Add([]byte{0, 0, 0, 0, 0, 0, 0xfe, 0xff, 0xff, 0xff, 0x7f}) // a vast slice
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second sample
		if Read(data, first.describe) != nil {
			return
		}
		written := Write(first.describe)
		if err := Read(written, second.describe); err != nil || string(Write(second.describe)) != string(written) {
			t.Errorf("%+v came back as %+v, %v", first, second, err)
		}
	})
}
