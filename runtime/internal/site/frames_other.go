//go:build !amd64 && !arm64

package site

import "runtime"

// A frame is found by unwinding the stack, since there are no frame pointers here.
// Its methods must be called by the function that called ownFrame.
type frame struct{ depth int }

func ownFrame() *frame { return new(frame) }

func (f *frame) up() *frame {
	if f.depth++; f.pcFrom(4) == 0 {
		return nil
	}
	return f
}

func (f *frame) pc() uintptr { return f.pcFrom(4) }

func (f *frame) pcFrom(skip int) uintptr {
	var pc [1]uintptr
	runtime.Callers(f.depth+skip, pc[:])
	return pc[0]
}
