package runs

import (
	"bytes"
	"testing"
)

func TestOverwriteIsCopy(t *testing.T) {
	src := make([]byte, 9000)
	for i := range src {
		src[i] = byte(i%251 + 1)
	}
	for _, room := range []int{0, 1, 63, 4096, 8191} {
		for _, n := range []int{0, 1, 4097, 8192} {
			got, want := make([]byte, len(src)), make([]byte, len(src))
			if Overwrite(got[3:][:room], src[5:][:n]) != copy(want[3:][:room], src[5:][:n]) || !bytes.Equal(got, want) {
				t.Errorf("%d bytes into room for %d differ from a copy", n, room)
			}
		}
	}
}
