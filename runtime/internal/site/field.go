package site

import (
	"strings"
	"unique"
)

// Carrying returns w for a field whose values have the given type, and whose tags are keys if keyed.
func (w Wrapper) Carrying(typ string, keyed bool) Wrapper {
	v := w.value()
	v.typ, v.keyed = typ, keyed
	return Wrapper{unique.Make(v)}
}

// Type returns the type of the field's values as the user spells it, or "".
func (w Wrapper) Type() string { return w.value().typ }

// Keyed reports whether w is a field whose tags are the user's keys.
func (w Wrapper) Keyed() bool { return w.value().keyed }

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
	if v.keyed {
		return v.scope + "." + v.field, true
	}
	if fields := strings.Fields(v.fields); uint(tag) < uint(len(fields)) {
		return fields[tag], false
	}
	return "", false
}
