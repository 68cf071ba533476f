// Package must ends the process on errors.
package must

import (
	"fmt"
	"os"
)

// Die prints why and exits.
func Die(why any) {
	fmt.Fprintln(os.Stderr, why)
	os.Exit(1)
}

// Do dies on an error.
func Do(err error) {
	if err != nil {
		Die(err)
	}
}

// Get returns v or dies.
func Get[T any](v T, err error) T {
	Do(err)
	return v
}

// Hold dies unless ok.
func Hold(ok bool, why string) {
	if !ok {
		Die(why)
	}
}
