// Package mpifile lets all ranks of a communicator write one file, which any other number of
// ranks can read. The file holds the elements' bytes and nothing else, as MPI-IO's native
// form does, so NumPy's fromfile and C programs read it too.
//
// A file appears whole or not at all. Until [File.Close] succeeds, the data goes to a hidden
// file in the same folder, so a kill, a crash or a full disk leaves the previous file as it was.
// All ranks must see that folder.
//
// A buffer is flat: a value, a pointer, a slice or a view.
//
// When a collective call fails on one rank, all ranks get an error that holds an [mpi.RankError]
// with that rank and the cause. On every rank alike, [errors.Is] finds a missing file as
// [io/fs.ErrNotExist], one that is too short as [io.ErrUnexpectedEOF], and a [syscall.Errno] or
// a sentinel of package mpi as itself.
package mpifile
