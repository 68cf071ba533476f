package codec

import "github.com/mpivet/mpivet/runtime/internal/matrix"

// A Matrix is a pointer to gonum's Dense, SymDense or VecDense.
type Matrix = matrix.Matrix

// PutMatrix writes a matrix's shape and elements. It may be empty, or a view of a larger one.
func PutMatrix(e *Encoder, m Matrix) {
	shape := matrix.ShapeOf(m)
	size, _ := matrix.Size(m, shape)
	e.uvarint(shape.Rows)
	e.uvarint(shape.Cols)
	e.reserve(size)
	e.buf = matrix.Append(e.buf, m)
}

// GetMatrix reads into an empty matrix.
func GetMatrix(d *Decoder, m Matrix) {
	shape := matrix.Shape{Rows: d.uvarint(), Cols: d.uvarint()}
	size, ok := matrix.Size(m, shape)
	if !ok {
		d.failf("a %T can't be %v", m, shape)
	}
	if data := d.take(size); d.err == nil {
		matrix.Fill(m, shape, data)
	}
}
