//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"structs"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/mpivet/mpivet/internal/control"
	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/launch"
)

// Constants and types of the PMIx standard's ABI, unchanged from version 2 to 6.
const (
	pmixGlobal   = 3
	pmixWildcard = 1<<32 - 2

	pmixBool       = 1
	pmixUint32     = 14
	pmixByteObject = 27
)

type pmixProc struct {
	_         structs.HostLayout
	namespace [256]byte
	rank      uint32
}

type pmixValue struct {
	_    structs.HostLayout
	kind uint16
	data [3]uint64 // a union
}

// A pmixBytes is a pmixValue of kind pmixByteObject.
type pmixBytes struct {
	_     structs.HostLayout
	kind  uint16
	bytes *byte
	size  int
	_     uint64
}

type pmixInfo struct {
	_     structs.HostLayout
	key   [512]byte
	flags uint32
	value pmixValue
}

// pmixFlag returns a directive that switches an option on.
func pmixFlag(key string) *pmixInfo {
	info := &pmixInfo{value: pmixValue{kind: pmixBool, data: [3]uint64{1}}}
	copy(info.key[:], key)
	return info
}

// A pmixClient is a launch.Client over the PMIx library.
type pmixClient struct {
	self      pmixProc
	size      int
	finalized atomic.Bool

	init        func(self *pmixProc, info *pmixInfo, ninfo int) int32
	put         func(scope uint8, key string, value *pmixBytes) int32
	commit      func() int32
	fence       func(procs *pmixProc, nprocs int, info *pmixInfo, ninfo int) int32
	get         func(proc *pmixProc, key string, info *pmixInfo, ninfo int, value **pmixValue) int32
	abort       func(code int32, message string, procs *pmixProc, nprocs int) int32
	finalize    func(info *pmixInfo, ninfo int) int32
	errorString func(status int32) string
	free        func(unsafe.Pointer)
}

// loadPMIx prefers the library that libmpi has brought along, since a process can have only one
// connection. A build of Open MPI 4 with the PMIx that it bundles has that only inside a plugin.
func loadPMIx() (*library, error) {
	if lib := loaded("PMIx_server_init"); lib != nil && settings.LibPMIx.Text() == "" {
		return lib, nil
	}
	return load("the PMIx library", settings.LibPMIx.Entry, []string{"openmpi/mca_pmix_pmix3x.so", sharedName("libpmix", 2)})
}

func connectPMIx() (launch.Client, error) {
	lib, err := loadPMIx()
	if err != nil {
		return nil, err
	}
	c := new(pmixClient)
	lib.bind(&c.init, "PMIx_Init")
	lib.bind(&c.put, "PMIx_Put")
	lib.bind(&c.commit, "PMIx_Commit")
	lib.bind(&c.fence, "PMIx_Fence")
	lib.bind(&c.get, "PMIx_Get")
	lib.bind(&c.abort, "PMIx_Abort")
	lib.bind(&c.finalize, "PMIx_Finalize")
	lib.bind(&c.errorString, "PMIx_Error_string")
	everything.bind(&c.free, "free") // an allocator that was preloaded, and not the one that libpmix was linked with
	if err := lib.check("a PMIx library"); err != nil {
		return nil, err
	}
	defer saveSignals().restore()
	if err := c.check("PMIx_Init", c.init(&c.self, nil, 0)); err != nil {
		return nil, fmt.Errorf("%w; if %s is not the library that the launcher uses, set %s", err, lib.name, settings.LibPMIx.Name)
	}
	size, err := c.fetch(pmixWildcard, "pmix.job.size", pmixUint32)
	if err != nil {
		return nil, fmt.Errorf("asking for the job's size: %w", err)
	}
	defer c.free(unsafe.Pointer(size))
	c.size = int(uint32(size.data[0]))
	return c, nil
}

func (c *pmixClient) check(call string, status int32) error {
	if status != 0 {
		return fmt.Errorf("%s: %s", call, c.errorString(status))
	}
	return nil
}

// fetch returns a value that the caller must free. It does not wait for one that was never put.
func (c *pmixClient) fetch(rank uint32, key string, kind uint16) (*pmixValue, error) {
	proc := &pmixProc{namespace: c.self.namespace, rank: rank}
	var value *pmixValue
	if err := c.check("PMIx_Get", c.get(proc, key, pmixFlag("pmix.immediate"), 1, &value)); err != nil {
		return nil, err
	}
	if value == nil || value.kind != kind {
		return nil, errors.New("PMIx_Get: the value has the wrong type")
	}
	return value, nil
}

func (c *pmixClient) Name() string { return launch.PMIx }
func (c *pmixClient) Rank() int    { return int(c.self.rank) }
func (c *pmixClient) Size() int    { return c.size }

func (c *pmixClient) Put(key string, value []byte) error {
	object := &pmixBytes{kind: pmixByteObject, bytes: unsafe.SliceData(value), size: len(value)}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(object.bytes)
	return c.check("PMIx_Put", c.put(pmixGlobal, "mpivet."+key, object))
}

func (c *pmixClient) Get(rank int, key string) ([]byte, error) {
	value, err := c.fetch(uint32(rank), "mpivet."+key, pmixByteObject)
	if err != nil {
		return nil, err
	}
	object := (*pmixBytes)(unsafe.Pointer(value))
	defer c.free(unsafe.Pointer(object))
	defer c.free(unsafe.Pointer(object.bytes))
	return bytes.Clone(unsafe.Slice(object.bytes, object.size)), nil
}

// Fence has each host's server collect the values. Servers that fetch them on demand
// keep the first answer about a rank, and so miss what it puts later.
func (c *pmixClient) Fence(ctx context.Context) error {
	return launch.Await(ctx, func() error {
		if err := c.check("PMIx_Commit", c.commit()); err != nil {
			return err
		}
		return c.check("PMIx_Fence", c.fence(nil, 0, pmixFlag("pmix.collect"), 1))
	})
}

// Absent asks for each rank's value. Such a request is answered once the rank has joined,
// so those still open when ctx ends are the absent. Each holds a thread, hence the limit.
func (c *pmixClient) Absent(ctx context.Context, key string) (absent []int) {
	const limit = 128
	var open sync.Map
	slots := make(chan struct{}, limit)
	for rank := 0; rank < c.size && ctx.Err() == nil; rank++ {
		select {
		case <-ctx.Done():
		case slots <- struct{}{}:
			open.Store(rank, nil)
			go func() {
				var value *pmixValue
				if c.get(&pmixProc{namespace: c.self.namespace, rank: uint32(rank)}, "mpivet."+key, nil, 0, &value) == 0 {
					open.Delete(rank)
				}
				<-slots
			}()
		}
	}
	<-ctx.Done()
	for rank := range open.Range {
		absent = append(absent, rank.(int))
	}
	return absent
}

func (c *pmixClient) Abort(code int, reason string) {
	launch.PrintAbort(c.Rank(), reason)
	if c.finalized.Load() {
		return
	}
	time.Sleep(launch.OutputDelay)
	ctx, cancel := context.WithTimeout(context.Background(), launch.AbortPatience)
	defer cancel()
	launch.Await(ctx, func() error {
		return c.check("PMIx_Abort", c.abort(int32(control.FailureCode(code)), "mpivet abort", nil, 0))
	})
}

func (c *pmixClient) Finalize() error {
	if c.finalized.Swap(true) {
		return nil
	}
	return c.check("PMIx_Finalize", c.finalize(nil, 0))
}
