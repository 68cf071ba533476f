package crash // want `internal error in mpivet, so check chain skipped this package: panic: asked to crash`

var crash int
