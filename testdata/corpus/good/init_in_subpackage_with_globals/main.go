// A package keeps the world in a variable, with Start, Stop and Fail.
package main

import (
	"os"

	"cases/good/init_in_subpackage_with_globals/par"
)

func main() {
	par.Start()
	defer par.Stop()
	n := par.Sum(len(os.Args) + par.Rank)
	if n <= 0 {
		par.Fail("no work")
	}
	par.Printf("%d items\n", n)
	defer par.Sync()
}
