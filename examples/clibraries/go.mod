module github.com/mpivet/mpivet/examples/clibraries

go 1.26.0

require github.com/mpivet/mpivet v0.0.0

require (
	github.com/ebitengine/purego v0.11.3 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/mpivet/mpivet => ../..
