// Package job wraps start-up and shut-down.
package job

import "github.com/mpivet/mpivet/runtime/mpi"

// Job is a running job.
type Job struct {
	env   *mpi.Env
	World *mpi.Comm
}

// Open joins the job.
func Open() (*Job, error) {
	env, err := mpi.Init() // BUG: lifecycle
	if err != nil {
		return nil, err
	}
	return &Job{env: env, World: env.World()}, nil
}

// Close leaves the job.
func (j *Job) Close() error { return j.env.Finalize() }
