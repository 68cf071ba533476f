// Package source gives the mpivet command the source that it was built from, so that it can
// build the very same checks into gopls, however it was installed and wherever it has moved.
package source

import "io/fs"

// Files holds the module's go.mod, go.sum and the packages of the checks, in a program that
// imports the module's root package.
var Files fs.FS
