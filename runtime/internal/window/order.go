package window

import (
	"runtime"
	"sync/atomic"
)

// orderStores keeps this goroutine's stores from being seen after its later ones. On x86 they never are.
func orderStores() {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "386" {
		// A later store can't pass the load, nor that the store.
		var word atomic.Uint32
		word.Store(1)
		word.Load()
	}
}
