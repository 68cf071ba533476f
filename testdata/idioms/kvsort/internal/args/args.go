// Package args parses key=value arguments, as dd does.
package args

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Args are the settings of a run.
type Args struct {
	Keys, Rounds, Bits int
	Skewed, Verify     bool
}

func count(s string) (int, error) {
	scale := 1
	if rest, ok := strings.CutSuffix(s, "k"); ok {
		s, scale = rest, 1<<10
	} else if rest, ok := strings.CutSuffix(s, "M"); ok {
		s, scale = rest, 1<<20
	}
	n, err := strconv.Atoi(s)
	if err == nil && n < 1 {
		err = errors.New("must be positive")
	}
	return n * scale, err
}

// Parse applies the words to the defaults.
func Parse(words []string) (Args, error) {
	a := Args{Keys: 500, Rounds: 3, Bits: 16, Verify: true}
	for _, word := range words {
		key, value, ok := strings.Cut(word, "=")
		if !ok {
			return a, fmt.Errorf("%q: want key=value", word)
		}
		var err error
		switch key {
		case "keys", "n":
			a.Keys, err = count(value)
		case "rounds":
			a.Rounds, err = count(value)
		case "bits":
			a.Bits, err = count(value)
		case "dist":
			a.Skewed = value == "skewed"
		case "verify":
			a.Verify = value != "no"
		default:
			err = errors.New("unknown key")
		}
		if err != nil {
			return a, fmt.Errorf("%s: %w", key, err)
		}
	}
	if a.Bits > 30 {
		return a, errors.New("bits: at most 30")
	}
	return a, nil
}
