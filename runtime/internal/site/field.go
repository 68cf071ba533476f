package site

import (
	"strings"
	"unique"
)

// Carrying returns w for a field whose values have the given type.
func (w Wrapper) Carrying(typ string) Wrapper {
	v := w.value()
	v.typ = typ
	return Wrapper{unique.Make(v)}
}

// Type returns the type of the field's values as the user spells it, or "".
func (w Wrapper) Type() string { return w.value().typ }

// Tagging returns w for a scope, on whose communicators tag i stands for fields[i].
func (w Wrapper) Tagging(fields []string) Wrapper {
	v := w.value()
	v.fields = strings.Join(fields, " ")
	return Wrapper{unique.Make(v)}
}

// FieldOf returns what a tag stands for on a communicator that w made: a field such as
// "Farm.Task", or nothing. If keyed, the field has the communicator to itself, and the tag is its key.
func (w Wrapper) FieldOf(tag int) (field string, keyed bool) {
	v := w.value()
	if v.field != "" {
		return v.scope + "." + v.field, true
	}
	if fields := strings.Fields(v.fields); uint(tag) < uint(len(fields)) {
		return fields[tag], false
	}
	return "", false
}
