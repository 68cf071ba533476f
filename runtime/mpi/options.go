package mpi

import (
	"time"

	"github.com/mpivet/mpivet/runtime/internal/setup"
)

// An Option changes a setting of [Init] or [Main], and overrides the environment.
// All ranks must pass the same ones.
type Option struct{ set func(*setup.Config) }

func configure(opts []Option) func(*setup.Config) {
	return func(c *setup.Config) {
		for _, opt := range opts {
			if opt.set != nil {
				opt.set(c)
			}
		}
	}
}

// WithStrict turns on strict mode, as MPIVET_STRICT=1 does: a send completes only once it is
// matched, and fails if its buffer has changed before then.
func WithStrict() Option {
	return Option{func(c *setup.Config) { c.Strict = true }}
}

// WithInitTimeout sets how long start-up waits for all ranks, as MPIVET_INIT_TIMEOUT does.
// The default is a minute, and 0 means no limit.
func WithInitTimeout(d time.Duration) Option {
	return Option{func(c *setup.Config) { c.Timeout = d }}
}

// WithTransports picks transports, as MPIVET_TRANSPORT does: "tcp", "shm,tcp" or "^shm".
func WithTransports(list string) Option {
	return Option{func(c *setup.Config) { c.Transports = list }}
}
