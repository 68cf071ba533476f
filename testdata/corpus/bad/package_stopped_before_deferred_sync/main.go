// Stop is called directly, before the deferred Sync runs.
package main

import (
	"os"

	"cases/bad/package_stopped_before_deferred_sync/par"
)

func main() {
	par.Start()
	n := par.Sum(len(os.Args) + par.Rank) // BUG: lifecycle
	if n <= 0 {
		par.Fail("no work")
	}
	par.Printf("%d items\n", n)
	defer par.Sync() // BUG: lifecycle
	par.Stop()       // BUG: lifecycle
}
