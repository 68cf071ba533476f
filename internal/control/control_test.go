package control

import (
	"bytes"
	"slices"
	"testing"
)

func FuzzRead(f *testing.F) {
	var seed bytes.Buffer
	Write(&seed, Message{Kind: Abort, Rank: -1, Code: 3, Key: "k", Value: []byte("why")})
	f.Add(seed.Bytes())
	f.Add(bytes.Repeat([]byte{0xff}, 40))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		var again bytes.Buffer
		Write(&again, m)
		if !bytes.HasPrefix(data, again.Bytes()) {
			t.Errorf("%x was read as %+v, which is written as %x", data, m, again.Bytes())
		}
	})
}

func TestRanksRoundTrip(t *testing.T) {
	want := []int{0, 7, 70000}
	if got := DecodeRanks(EncodeRanks(want)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFailureCode(t *testing.T) {
	for code, want := range map[int]int{0: 1, 3: 3, 256: 1, 257: 1, -1: 255} {
		if got := FailureCode(code); got != want {
			t.Errorf("FailureCode(%d) = %d, want %d", code, got, want)
		}
	}
}
