//go:build (linux && arm64) || (darwin && (amd64 || arm64))

package native

import "github.com/ebitengine/purego"

func (c *call) do() { purego.SyscallN(c.fn, c.args[:]...) }
