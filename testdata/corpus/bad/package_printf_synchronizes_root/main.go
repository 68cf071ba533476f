// Printf synchronizes, inside its test for the root.
package main

import (
	"os"

	"cases/bad/package_printf_synchronizes_root/par"
)

func main() {
	par.Start()
	defer par.Stop()
	n := par.Sum(len(os.Args) + par.Rank) // BUG: collective
	if n <= 0 {
		par.Fail("no work")
	}
	par.Printf("%d items\n", n) // BUG: collective
	defer par.Sync()
}
