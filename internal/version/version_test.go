package version

import (
	"runtime/debug"
	"testing"
)

func TestFromBuildInfo(t *testing.T) {
	user := debug.Module{Path: "example.com/solver", Version: "v9.0.0"}
	needing := func(m debug.Module) *debug.BuildInfo {
		return &debug.BuildInfo{Main: user, Deps: []*debug.Module{&m}}
	}
	for _, test := range []struct {
		name string
		info *debug.BuildInfo
		want string
	}{
		{"no information", nil, "(devel)"},
		{"installed", &debug.BuildInfo{Main: debug.Module{Path: Module, Version: "v0.1.0"}}, "v0.1.0"},
		{"dependency", needing(debug.Module{Path: Module, Version: "v0.2.0"}), "v0.2.0"},
		{"replaced by a folder", needing(debug.Module{Path: Module, Version: "v0.0.0", Replace: &debug.Module{Path: "../mpivet"}}), "(devel)"},
		{"replaced by a fork", needing(debug.Module{Path: Module, Version: "v0.0.0", Replace: &debug.Module{Path: "example.com/fork", Version: "v0.3.0"}}), "v0.3.0"},
	} {
		if got := fromBuildInfo(test.info); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
