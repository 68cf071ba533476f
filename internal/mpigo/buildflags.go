package mpigo

import (
	"flag"
	"strings"
)

// The flags of go build that mpigo passes on, without and with a value.
var (
	buildSwitches = strings.Fields("asan cover msan race trimpath")
	buildSettings = strings.Fields("asmflags buildvcs covermode coverpkg gcflags ldflags mod modfile overlay pgo tags toolexec")
)

// addBuildFlags has flags collect those of go build in o, in the order given.
func addBuildFlags(flags *flag.FlagSet, o *options) {
	collect := func(name string) func(string) error {
		return func(value string) error {
			o.build = append(o.build, "-"+name+"="+value)
			return nil
		}
	}
	for _, name := range buildSwitches {
		flags.BoolFunc(name, "", collect(name))
	}
	for _, name := range buildSettings {
		flags.Func(name, "", collect(name))
	}
}

func buildFlagsHelp() string {
	return "\nThese are passed to go build:\n  -" + strings.Join(buildSwitches, " -") + "\n  -" + strings.Join(buildSettings, " -") + "\n"
}
