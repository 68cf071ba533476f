//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"os"
	"unsafe"
)

// disableMemoryCaches keeps the usual libraries from remembering which memory they have registered
// with a network card, unless the user has chosen. They learn that memory was released by hooking
// the C library, which Go's collector goes around, so they would go on to use its old pages.
func disableMemoryCaches() {
	for name, value := range map[string]string{ucxEvents: "no", "FI_MR_CACHE_MAX_COUNT": "0", "OMPI_MCA_mpi_leave_pinned": "0"} {
		if _, set := os.LookupEnv(name); !set && (name != ucxEvents || !disableEventsOfLoadedUCX()) {
			os.Setenv(name, value)
		}
	}
}

const ucxEvents = "UCX_MEM_EVENTS"

// disableEventsOfLoadedUCX reports false if there is none. One that
// the program is linked with has read its variable before Go started.
func disableEventsOfLoadedUCX() bool {
	address := everything.symbol("ucm_global_opts")
	if address == 0 {
		return false
	}
	type config struct{ _, enableEvents int32 } // the start of a ucm_global_config_t, from ucm/api/ucm.h
	(*(**config)(unsafe.Pointer(&address))).enableEvents = 0
	return true
}
