package goroutines

import (
	"reflect"
	"runtime"
	"strings"
	"sync"
)

// exported returns a function that the program exports to C, or "". A thread
// that Go knows nothing of may call it at any time.
var exported = sync.OnceValue(func() string {
	if runtime.NumCgoCall() == 0 {
		return ""
	}
	last := reflect.ValueOf(runtime.GC).Pointer()
	for step := uintptr(1 << 28); step > 0; step /= 2 {
		for runtime.FuncForPC(last+step) != nil {
			last += step
		}
	}
	for f := runtime.FuncForPC(last); f != nil; f = runtime.FuncForPC(f.Entry() - 1) {
		// cgo calls the entry for F "_cgoexp_HASH_F".
		if rest, ok := strings.CutPrefix(runtime.FuncForPC(f.Entry()).Name(), "_cgoexp_"); ok {
			_, name, _ := strings.Cut(rest, "_")
			return name
		}
	}
	return ""
})
