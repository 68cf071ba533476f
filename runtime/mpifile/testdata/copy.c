// Reads the sample file with MPI-IO on two ranks, checks each value, and writes it again.
//
// usage: copy FROM TO
#include <assert.h>
#include <mpi.h>
#include <stdint.h>

typedef struct {
	int32_t id;
	float charge;
	double position[2];
} particle;

int main(int argc, char **argv) {
	MPI_Init(&argc, &argv);
	int rank;
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
	MPI_File in, out;
	MPI_File_open(MPI_COMM_WORLD, argv[1], MPI_MODE_RDONLY, MPI_INFO_NULL, &in);
	MPI_File_open(MPI_COMM_WORLD, argv[2], MPI_MODE_WRONLY | MPI_MODE_CREATE, MPI_INFO_NULL, &out);

	int64_t step;
	MPI_File_read_at_all(in, 0, &step, 1, MPI_INT64_T, MPI_STATUS_IGNORE);
	assert(step == 1200);
	MPI_File_write_at_all(out, 0, &step, rank == 0, MPI_INT64_T, MPI_STATUS_IGNORE);

	particle particles[3];
	int first = 3 * rank, count = 3 - rank;
	MPI_Offset at = sizeof step + 24 * sizeof(double) + first * sizeof(particle);
	MPI_File_read_at_all(in, at, particles, count * sizeof(particle), MPI_BYTE, MPI_STATUS_IGNORE);
	for (int i = first; i < first + count; i++) {
		particle p = particles[i - first];
		assert(p.id == i && p.charge == -1.5 && p.position[0] == i && p.position[1] == i * i);
	}
	MPI_File_write_at_all(out, at, particles, count * sizeof(particle), MPI_BYTE, MPI_STATUS_IGNORE);

	MPI_Datatype block;
	MPI_Type_create_subarray(2, (int[]){4, 6}, (int[]){4, 3}, (int[]){0, 3 * rank}, MPI_ORDER_C, MPI_DOUBLE, &block);
	MPI_Type_commit(&block);
	MPI_File_set_view(in, sizeof step, MPI_DOUBLE, block, "native", MPI_INFO_NULL);
	MPI_File_set_view(out, sizeof step, MPI_DOUBLE, block, "native", MPI_INFO_NULL);
	double field[4][3];
	MPI_File_read_all(in, field, 12, MPI_DOUBLE, MPI_STATUS_IGNORE);
	for (int row = 0; row < 4; row++)
		for (int column = 0; column < 3; column++) assert(field[row][column] == (6 * row + 3 * rank + column) / 4.0);
	MPI_File_write_all(out, field, 12, MPI_DOUBLE, MPI_STATUS_IGNORE);

	MPI_Type_free(&block);
	MPI_File_close(&in);
	MPI_File_close(&out);
	MPI_Finalize();
}
