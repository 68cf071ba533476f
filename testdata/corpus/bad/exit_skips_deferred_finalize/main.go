// A successful exit skips the deferred Finalize.
//
//corpus:run -n 4 -version
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var version = flag.Bool("version", false, "")

func main() {
	flag.Parse()
	env, err := mpi.Init() // BUG: lifecycle
	if err != nil {
		log.Fatal(err)
	}
	defer env.Finalize()
	if *version { // BUG: lifecycle
		os.Exit(0) // BUG: lifecycle
	}
}
