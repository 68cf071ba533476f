// The root parses settings and broadcasts them as JSON, which every rank decodes.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type settings struct {
	Steps  int
	Fields []string
	Output struct{ Every int }
}

func load(c *mpi.Comm) (*settings, error) {
	var text []byte
	if c.Rank() == 0 {
		var err error
		if text, err = os.ReadFile("settings.json"); errors.Is(err, os.ErrNotExist) {
			text = []byte(`{"Steps": 6, "Fields": ["u", "v"], "Output": {"Every": 2}}`)
		} else if err != nil {
			return nil, err
		}
	}
	if err := c.Bcast(&text, 0); err != nil {
		return nil, err
	}
	s := new(settings)
	return s, json.Unmarshal(text, s)
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s, err := load(c)
		if err != nil {
			return err
		}
		for step := 1; step <= s.Steps; step++ {
			if step%s.Output.Every != 0 {
				continue
			}
			for _, field := range s.Fields {
				var total float64
				if err := c.Reduce(float64(step*len(field)), &total, mpi.Sum, 0); err != nil {
					return err
				}
				if c.Rank() == 0 {
					fmt.Println(step, field, total)
				}
			}
		}
		return nil
	})
}
