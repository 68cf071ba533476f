package site

import (
	"fmt"
	"runtime"
	"testing"
)

func here() string {
	_, _, line, _ := runtime.Caller(1)
	return fmt.Sprint("site_test.go:", line)
}

// note stands for a function of the runtime.
//
//go:noinline
func note(wrapped bool) Site {
//line runtime.go:1
	return Caller(wrapped)
//line site_test.go:21
}

func inlinedWrapper() Site { return note(true) }

//go:noinline
func wrapper() Site { return note(true) }

func TestCaller(t *testing.T) {
	for range 2 { // the second round is answered from the cache
		for _, test := range []struct {
			got  Site
			want string
		}{
			{note(false), here()},
			{inlinedWrapper(), here()},
			{wrapper(), here()},
			{0, "an unknown line"},
		} {
			if test.got.String() != test.want {
				t.Errorf("got %v, want %s", test.got, test.want)
			}
		}
	}
}

func BenchmarkCaller(b *testing.B) {
	for b.Loop() {
		note(false)
	}
}
