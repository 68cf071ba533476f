// Package version tells which version of the module a program was built from.
package version

import "runtime/debug"

// Module is the path of this module.
const Module = "github.com/mpivet/mpivet"

// release is set by the release script, through the linker.
var release string

// String returns the module's version, such as "v0.1.0", or "(devel)" for a
// build from a folder whose version the go command did not record.
func String() string {
	if release != "" {
		return release
	}
	info, _ := debug.ReadBuildInfo()
	return fromBuildInfo(info)
}

// fromBuildInfo looks among the dependencies too, because the main module of
// a program that only imports the runtime is the user's.
func fromBuildInfo(info *debug.BuildInfo) string {
	const unknown = "(devel)"
	if info == nil {
		return unknown
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path != Module {
			continue
		}
		if m.Replace != nil {
			m = m.Replace
		}
		if m.Version != "" {
			return m.Version
		}
	}
	return unknown
}
