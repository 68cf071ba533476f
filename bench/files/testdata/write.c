// The twin of writer/main.go: writes a cube of doubles with MPI_File_write_all, syncs,
// and prints the seconds from the open to the close.
//
// usage: write PATH EDGE AXIS
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
	MPI_Init(&argc, &argv);
	int rank, ranks, edge = atoi(argv[2]), axis = atoi(argv[3]);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	int shape[] = {edge, edge, edge}, size[] = {edge, edge, edge}, start[] = {0, 0, 0};
	size[axis] = edge / ranks;
	start[axis] = rank * size[axis];
	int count = size[0] * size[1] * size[2];
	double *cells = malloc(count * sizeof(double));
	for (int i = 0; i < count; i++) cells[i] = i + rank;
	MPI_Datatype block;
	MPI_Type_create_subarray(3, shape, size, start, MPI_ORDER_C, MPI_DOUBLE, &block);
	MPI_Type_commit(&block);
	MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);

	MPI_Barrier(MPI_COMM_WORLD);
	double began = MPI_Wtime();
	MPI_File file;
	MPI_File_open(MPI_COMM_WORLD, argv[1], MPI_MODE_WRONLY | MPI_MODE_CREATE, MPI_INFO_NULL, &file);
	MPI_File_set_view(file, 0, MPI_DOUBLE, block, "native", MPI_INFO_NULL);
	MPI_File_write_all(file, cells, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
	MPI_File_sync(file);
	MPI_File_close(&file);
	MPI_Barrier(MPI_COMM_WORLD);
	if (rank == 0) printf("%f\n", MPI_Wtime() - began);
	MPI_Type_free(&block);
	MPI_Finalize();
}
