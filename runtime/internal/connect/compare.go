package connect

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// protocol changes with the meaning of the frames and keys that ranks exchange.
const protocol = 2

// A profile is what a rank compares with rank 0.
type profile struct {
	Protocol   int
	Binary     string
	Strict     bool
	Transports string // the setting
	Components string // what that allows
}

const profileKey = "profile"

// Agree makes sure that this rank can work with rank 0, or says how the two differ. All ranks of the job call it.
func Agree(ctx context.Context, cfg Config) (*Plan, error) {
	components, err := allowed(cfg)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, c := range components {
		names = append(names, c.Name)
	}
	mine := profile{protocol, binary(), cfg.Strict, cfg.Transports, strings.Join(names, ", ")}
	first, err := mine.ofRankZero(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if difference := mine.against(first); difference != "" {
		return nil, fmt.Errorf("%w: ranks 0 and %d were started differently: %s", errs.ErrArgument, cfg.Job.Rank(), difference)
	}
	return &Plan{Config: cfg, Foreign: mine.Binary != first.Binary, components: components}, nil
}

func (mine profile) ofRankZero(ctx context.Context, cfg Config) (first profile, err error) {
	if cfg.Job.Rank() == 0 {
		value, _ := json.Marshal(mine)
		if err := cfg.Job.Put(profileKey, value); err != nil {
			return mine, err
		}
		return mine, cfg.Job.Fence(ctx)
	}
	if err := cfg.Job.Fence(ctx); err != nil {
		return first, err
	}
	value, err := cfg.Job.Get(0, profileKey)
	if err == nil {
		err = json.Unmarshal(value, &first)
	}
	if err != nil {
		err = fmt.Errorf("reading rank 0's settings (was it built with another version of mpivet?): %w", err)
	}
	return first, err
}

// against says why a rank can't work with rank 0, or returns "".
func (mine profile) against(first profile) string {
	const advice = "; all ranks need the same value"
	switch {
	case mine.Protocol != first.Protocol:
		return "their binaries were built with versions of mpivet that can't talk to each other"
	case mine.Strict != first.Strict:
		return fmt.Sprintf("%s is %t there and %t here%s", settings.Strict.Name, first.Strict, mine.Strict, advice)
	case mine.Components == first.Components:
		return ""
	case mine.Transports != first.Transports:
		return fmt.Sprintf("%s is %q there and %q here%s", settings.Transport.Name, first.Transports, mine.Transports, advice)
	}
	return fmt.Sprintf("the transports are %s there and %s here; do both run the same binary?", first.Components, mine.Components)
}

// binary tells executables apart. Their first 32 KiB hold the build ID, which is where the go command looks.
var binary = sync.OnceValue(func() string {
	path, _ := os.Executable()
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	sum := crc32.NewIEEE()
	io.CopyN(sum, f, 32<<10)
	return strconv.Itoa(int(sum.Sum32() >> 1))
})
