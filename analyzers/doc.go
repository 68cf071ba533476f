// Package analyzers holds mpivet's checks, one to a sub-package. Package vet lists them.
package analyzers
