package explore

import (
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
	"github.com/mpivet/mpivet/analyzers/internal/stdlib"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// names is the interpreter's library: the runtime first, then the standard library.
type names struct{}

func (names) Function(name string, fn *code.Func) (interp.Model, any) {
	if call := reach.Meaning(name, fn); call != nil {
		return nil, call
	}
	return stdlib.Find(code.SplitName(name)), nil
}

func (names) Foreign(t *interp.Thread, c *interp.Invocation) value.Value { return stdlib.Foreign(t, c) }

func (names) Variable(t *interp.Thread, name string, v value.Value) value.Value {
	if own, ok := model.Variable(name); ok {
		return own
	}
	return stdlib.Variable(t, name, v)
}
