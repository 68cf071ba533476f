// Package fieldtag reads the mpi key of struct tags, for the generator and for the
// codecs that are built at run time.
package fieldtag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Lookup returns the values of the mpi key. Unlike reflect.StructTag it allows
// spaces and commas between the parts, which would otherwise hide the rest of the tag.
func Lookup(tag string) []string {
	values, _ := scan(tag)
	return values
}

// Skipped reports whether the tag of a nested field is mpi:"-". Any other use of the key is an
// error, and so is a near miss, since the field would travel against its author's wish.
func Skipped(tag string) (bool, error) {
	switch values, misspelt := scan(tag); {
	case len(values) == 1 && values[0] == "-":
		return true, nil
	case len(values) > 0 || misspelt:
		return false, fmt.Errorf(`the tag %#q, where only mpi:"-" has a meaning`, tag)
	}
	return false, nil
}

func scan(tag string) (values []string, misspelt bool) {
	inKey := func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(`:",;='`, r) }
	for {
		start := strings.IndexFunc(tag, inKey)
		if start < 0 {
			return values, misspelt
		}
		rest := strings.TrimLeftFunc(tag[start:], inKey)
		key := tag[start : len(tag)-len(rest)]
		value, after, ok := cutValue(rest)
		switch tag = after; {
		case key == "mpi" && ok:
			values = append(values, value)
		case strings.EqualFold(key, "mpi") && (!ok || value == "-"):
			misspelt = true
		}
	}
}

// cutValue splits a colon and a quoted value off the front of text.
func cutValue(text string) (value, rest string, ok bool) {
	rest, ok = strings.CutPrefix(strings.TrimSpace(text), ":")
	rest = strings.TrimSpace(rest)
	quoted, err := strconv.QuotedPrefix(rest)
	if !ok || err != nil || quoted[0] != '"' {
		return "", text, false
	}
	value, _ = strconv.Unquote(quoted)
	return strings.TrimSpace(value), rest[len(quoted):], true
}
