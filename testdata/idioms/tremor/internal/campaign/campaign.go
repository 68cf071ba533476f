// Package campaign runs all the shots of a survey.
package campaign

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tremor/internal/earth"
	"tremor/internal/grid"
	"tremor/internal/record"
	"tremor/internal/survey"
	"tremor/internal/wave"
)

type Options struct {
	Survey, Model, Dir    string
	NX, NZ                int
	H, Duration           float64
	Teams                 int
	CheckEvery, SnapEvery int
	Timing                bool
}

func (o Options) Validate() error {
	switch {
	case o.NX < 1 || o.NZ < 1 || o.H <= 0:
		return errors.New("the grid is empty")
	case o.Duration <= 0:
		return errors.New("the record length must be positive")
	case o.CheckEvery < 1:
		return errors.New("-check must be at least 1")
	}
	return nil
}

// crew is what a team needs to fire shots.
type crew struct {
	opts   Options
	grid   *grid.Grid
	field  *wave.Field
	spread *record.Spread
	steps  int
	light  []float64
}

func (c *crew) fire(n int, shot survey.Shot) (record.Section, error) {
	c.field.Reset()
	for step := range c.steps {
		c.field.Explode(shot.X, shot.Z, 1e6*shot.Wavelet(float64(step)*c.field.Dt))
		if err := c.field.Step(); err != nil {
			return nil, err
		}
		c.spread.Sample(step, c.field.Vz)
		if step%c.opts.CheckEvery == 0 {
			if _, err := c.field.Check(); err != nil {
				return nil, fmt.Errorf("step %d: %w", step, err)
			}
			c.field.Illuminate(c.light)
		}
		if every := c.opts.SnapEvery; every > 0 && (step+1)%every == 0 {
			name := fmt.Sprintf("shot%03d_%05d.snap", n, step+1)
			if err := c.field.Snapshot(filepath.Join(c.opts.Dir, name)); err != nil {
				return nil, err
			}
		}
	}
	return c.spread.Collect()
}

// work fires this team's shots. Only the head gets their outcomes.
func (c *crew) work(t *teams, shots []survey.Shot) ([]outcome, error) {
	var done []outcome
	for n := t.index; n < len(shots); n += t.count {
		section, err := c.fire(n, shots[n])
		if err != nil {
			return nil, fmt.Errorf("shot %d: %w", n, err)
		}
		if t.isHead() {
			peak := section.Loudest()
			onset := float64(section.FirstBreak(peak/100)) * c.field.Dt
			done = append(done, outcome{int32(n), int32(t.index), peak, onset})
			err = section.Save(filepath.Join(c.opts.Dir, fmt.Sprintf("shot%03d.traces", n)))
		}
		if err := t.team.Agree(err); err != nil {
			return nil, err
		}
	}
	return done, nil
}

// outputDir makes the folder on rank 0, and tells all its name.
func outputDir(world *mpi.Comm, dir string) (string, error) {
	var err error
	if world.Rank() == 0 {
		if dir == "" {
			dir, err = os.MkdirTemp("", "tremor")
		} else {
			err = os.MkdirAll(dir, 0o755)
		}
	}
	if err := world.Agree(err); err != nil {
		return "", err
	}
	err = world.Bcast(&dir, 0)
	return dir, err
}

// Run is collective.
func Run(world *mpi.Comm, o Options, log *log.Logger) error {
	sv, err := survey.Load(world, o.Survey)
	if err != nil {
		return fmt.Errorf("survey: %w", err)
	}
	if err := sv.Within(float64(o.NX)*o.H, float64(o.NZ)*o.H); err != nil {
		return err
	}
	scratch := o.Dir == ""
	if o.Dir, err = outputDir(world, o.Dir); err != nil {
		return err
	}
	if scratch && world.Rank() == 0 {
		defer os.RemoveAll(o.Dir)
	}
	if o.Teams <= 0 {
		o.Teams = max(1, world.Size()/2)
	}
	t, err := formTeams(world, min(o.Teams, world.Size(), len(sv.Shots)))
	if err != nil {
		return err
	}
	defer t.free()

	c := &crew{opts: o}
	if c.grid, err = grid.New(t.team, o.NZ, o.NX, o.H); err == nil {
		defer c.grid.Free()
	}
	// Teams differ in size, so the grid may suit only some of them.
	if err := world.Agree(err); err != nil {
		return err
	}
	medium, err := earth.Load(c.grid, o.Model)
	if err != nil {
		return fmt.Errorf("model: %w", err)
	}
	if c.field, err = wave.New(c.grid, medium); err != nil {
		return err
	}
	defer c.field.Close()
	c.steps = int(math.Ceil(o.Duration / c.field.Dt))
	c.light = make([]float64, c.grid.Len())
	if c.spread, err = record.Lay(c.grid, sv.Stations, c.steps); err != nil {
		return err
	}
	defer c.spread.Close()
	log.Printf("%d shots of %d steps on %d teams", len(sv.Shots), c.steps, t.count)

	done, err := c.work(t, sv.Shots)
	if err != nil {
		return err
	}
	image, err := c.grid.Assemble(c.light)
	if err != nil {
		return err
	}
	if t.isHead() {
		stack, all, err := t.merge(image, done)
		if err != nil {
			return err
		}
		for _, r := range all {
			log.Printf("shot %d (team %d): peak %.4e m/s, first break at %.4f s", r.Shot, r.Team, r.Peak, r.FirstBreak)
		}
		log.Printf("brightest cell %.6e", slices.Max(stack))
	}
	if o.Timing {
		return t.balance(c.field.Busy, log)
	}
	return nil
}
