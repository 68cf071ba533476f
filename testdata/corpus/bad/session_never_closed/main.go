// A sub-package wraps Init and Finalize, and main forgets Close.
package main

import (
	"log"

	"cases/bad/session_never_closed/job"
)

func main() {
	s, err := job.Open() // BUG: lifecycle
	if err != nil {
		log.Fatal(err)
	}
	if err := s.World.Barrier(); err != nil {
		log.Fatal(err)
	}
} // BUG: lifecycle
