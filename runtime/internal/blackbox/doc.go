// Package blackbox tests the runtime as users meet it: through package mpi, on every transport,
// with ranks inside the test's process and as processes under mpigo. It has no code of its own.
//
// The build tag integration adds the slow tests, and flags set the sizes of the soak tests:
//
//	go test -tags integration -timeout 1h ./runtime/internal/blackbox -starts 1000 -kills 200 -huge
package blackbox
