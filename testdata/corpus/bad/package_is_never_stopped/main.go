// Stop is never called.
package main

import (
	"os"

	"cases/bad/package_is_never_stopped/par"
)

func main() {
	par.Start() // BUG: lifecycle

	n := par.Sum(len(os.Args) + par.Rank)
	if n <= 0 {
		par.Fail("no work")
	}
	par.Printf("%d items\n", n)
	defer par.Sync()
}
