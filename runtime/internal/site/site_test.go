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

// locate stands for a function of the runtime too.
//
//go:noinline
func locate() (c Call) {
//line runtime.go:1
	c.Locate()
//line user_test.go:1
	return c
}

//line user_test.go:10
func inlinedHelper() Call { return locate() }

//line user_test.go:20
//go:noinline
func helper() Call { return inlinedHelper() }

//line user_test.go:30
//go:noinline
func outerHelper() Call { return helper() }

//line user_test.go:40
func TestPlaceNamesCallers(t *testing.T) {
	direct, once, twice := locate(), inlinedHelper(), outerHelper()
	for call, want := range map[Call]string{
		direct: "user_test.go:41",
		once:   "user_test.go:10 (called from user_test.go:41)",
		twice:  "user_test.go:10 (called from user_test.go:21, user_test.go:31)",
	} {
		if got := call.Place(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
