// Hdf5 writes one HDF5 file from all ranks. Each has one more value than the rank before it.
//
//	CC=mpicc go build -o write ./hdf5 && mpiexec -n 3 ./write out.h5 && h5dump out.h5
package main

/*
#cgo LDFLAGS: -lhdf5
#include <stdlib.h>
#include <hdf5.h>

// write_slab writes count values at offset, in a dataset of total values. It is collective.
static herr_t write_slab(int handle, const char *path, hsize_t total, hsize_t offset, hsize_t count, const double *values) {
	hid_t access = H5Pcreate(H5P_FILE_ACCESS);
	H5Pset_fapl_mpio(access, MPI_Comm_f2c(handle), MPI_INFO_NULL);
	hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
	H5Pclose(access);
	if (file < 0) return -1;

	hid_t whole = H5Screate_simple(1, &total, NULL), part = H5Screate_simple(1, &count, NULL);
	hid_t set = H5Dcreate2(file, "values", H5T_NATIVE_DOUBLE, whole, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
	hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
	H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
	H5Sselect_hyperslab(whole, H5S_SELECT_SET, &offset, NULL, &count, NULL);
	herr_t written = H5Dwrite(set, H5T_NATIVE_DOUBLE, part, whole, transfer, values);

	H5Pclose(transfer);
	H5Dclose(set);
	H5Sclose(part);
	H5Sclose(whole);
	return H5Fclose(file) < 0 ? -1 : written;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/native"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		if len(os.Args) != 2 {
			return errors.New("usage: hdf5 FILE")
		}
		values := make([]float64, world.Rank()+1)
		for i := range values {
			values[i] = float64(world.Rank())
		}
		return write(world, os.Args[1], values)
	})
}

// write finds each rank's place in Go, and leaves the writing to HDF5.
func write(c *mpi.Comm, path string, values []float64) error {
	var offset int
	if err := c.Exscan(len(values), &offset, mpi.Sum); err != nil {
		return err
	}
	total, err := mpi.AllreduceValue(c, len(values), mpi.Sum)
	if err != nil {
		return err
	}
	handle, err := native.Handle(c)
	if err != nil {
		return err
	}
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	if C.write_slab(C.int(handle), name, C.hsize_t(total), C.hsize_t(offset), C.hsize_t(len(values)), (*C.double)(&values[0])) < 0 {
		return fmt.Errorf("HDF5 can't write %s", path)
	}
	return nil
}
