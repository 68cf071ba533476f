package timers

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unsafe"
)

// Go promises to keep both of these (go.dev/issue/67401).

//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

//go:linkname currentThread runtime.getm
func currentThread() uintptr

// A layout holds the offsets of fields of the runtime's types.
type layout struct {
	threadProcessor, threadGoroutine           uintptr
	processorID, nextProcessor, processorHeap  uintptr
	goroutineID, goroutineBubble, bubbleHeap   uintptr
	entrySize, entryTimer                      uintptr
	innerTimer, timerWhen, timerFunc, timerArg uintptr
	firstReceiver, nextWaiter, waiterGoroutine uintptr
	contextTimer, contextChildren, contextDone uintptr
}

func findLayout() (*layout, error) {
	types := runtimeTypes()
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	cancel()
	types["timerCtx"] = reflect.TypeOf(ctx).Elem()

	var missing []string
	// at returns the offset of a field, given as its type's name and the path to it.
	at := func(path string, kind reflect.Kind) (offset uintptr) {
		names := strings.Split(path, ".")
		t := types[names[0]]
		for _, name := range names[1:] {
			var field reflect.StructField
			if t != nil && t.Kind() == reflect.Struct {
				field, _ = t.FieldByName(name)
			}
			if t, offset = field.Type, offset+field.Offset; len(field.Index) != 1 {
				t = nil
			}
		}
		if t == nil || t.Kind() != kind {
			missing = append(missing, path)
		}
		return offset
	}
	l := &layout{
		threadProcessor: at("m.p", reflect.Uintptr),
		threadGoroutine: at("m.curg", reflect.Pointer),
		processorID:     at("p.id", reflect.Int32),
		nextProcessor:   at("p.link", reflect.Uintptr),
		processorHeap:   at("p.timers.heap", reflect.Slice),
		goroutineID:     at("g.goid", reflect.Uint64),
		goroutineBubble: at("g.bubble", reflect.Pointer),
		bubbleHeap:      at("synctestBubble.timers.heap", reflect.Slice),
		entryTimer:      at("timerWhen.timer", reflect.Pointer),
		innerTimer:      at("timeTimer.timer", reflect.Struct),
		timerWhen:       at("timer.when", reflect.Int64),
		timerFunc:       at("timer.f", reflect.Func),
		timerArg:        at("timer.arg", reflect.Interface),
		firstReceiver:   at("hchan.recvq.first", reflect.Pointer),
		nextWaiter:      at("sudog.next", reflect.Pointer),
		waiterGoroutine: at("sudog.g", reflect.Pointer),
		contextTimer:    at("timerCtx.timer", reflect.Pointer),
		contextChildren: at("timerCtx.cancelCtx.children", reflect.Map),
		contextDone:     at("timerCtx.cancelCtx.done.v", reflect.Interface),
	}
	if missing != nil {
		return nil, fmt.Errorf("it has no %s", strings.Join(missing, ", "))
	}
	l.entrySize = types["timerWhen"].Size()
	return l, nil
}

// runtimeTypes returns the named types of package runtime that the binary describes.
func runtimeTypes() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	sections, offsets := typelinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			var empty any // an interface starts with its value's type
			*(*unsafe.Pointer)(unsafe.Pointer(&empty)) = unsafe.Add(section, offset)
			if t := reflect.TypeOf(empty); t.Kind() == reflect.Pointer && t.Elem().PkgPath() == "runtime" {
				types[t.Elem().Name()] = t.Elem()
			}
		}
	}
	return types
}

const wordSize = unsafe.Sizeof(uintptr(0))

// load reads memory that another thread may be changing. Addresses stay numbers
// outside it, so that the garbage collector never meets a stale one.
//
//go:norace
//go:nocheckptr
//go:noinline
func load[T int32 | int64 | uint64 | uintptr](address uintptr) T {
	return **(**T)(unsafe.Pointer(&address))
}

func word(address uintptr) uintptr { return load[uintptr](address) }
