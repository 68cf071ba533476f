package scopes

import "errors"

// checkWindow checks the type of a window's field, and gives it its shape.
func (f *Field) checkWindow() error {
	// Whether a type argument is flat shows only when the window is made.
	if f.Shape = Buffer; f.Type.Form != Slice || !f.Generic && !f.Type.Elem.Flat() {
		return errors.New("a window's type must be a slice of flat values, such as []float64, since other ranks reach them as memory")
	}
	return nil
}
