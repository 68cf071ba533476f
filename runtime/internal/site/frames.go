//go:build amd64 || arm64

package site

// A frame is what a frame pointer points to.
type frame struct {
	caller        *frame // nil at the top of the stack
	returnAddress uintptr
}

// ownFrame returns the frame of the function that calls it.
func ownFrame() *frame

func (f *frame) up() *frame  { return f.caller }
func (f *frame) pc() uintptr { return f.returnAddress }
