package mpigo

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestStreamsKeepLinesWhole(t *testing.T) {
	var out strings.Builder
	k := &sink{w: &out}
	a, b := &stream{sink: k, prefix: "[0] "}, &stream{sink: k, prefix: "[1] "}
	io.WriteString(a, "one ")
	io.WriteString(b, "two\r\n\nthree")
	io.WriteString(a, "line\nname? ")
	a.flush()
	io.WriteString(a, "answer\nend")
	b.flush()
	a.flush()
	want := "[1] two\r\n[1] \n[0] one line\n[0] name? answer\n[1] three\n[0] end"
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestLastLinesKeepTheCauseOfACrash(t *testing.T) {
	s := &stream{sink: &sink{w: io.Discard}, keeps: true}
	io.WriteString(s, "progress\npanic: why\n\n")
	for i := range 3 * tailLines {
		fmt.Fprintln(s, "frame", i)
	}
	fmt.Fprintln(s, "x"+strings.Repeat("é", tailWidth))
	got := s.lastLines()
	if len(got) != tailLines+2 || !slices.Equal(got[:3], []string{"panic: why", "...", "frame 21"}) ||
		!strings.HasSuffix(got[len(got)-1], "é...") {
		t.Errorf("got %q", got)
	}
}
