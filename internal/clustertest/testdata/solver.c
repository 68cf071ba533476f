/* A C library that is given communicators. It also counts how often MPI starts and ends. */
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

static int inits, finalizes;

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  inits++;
  return PMPI_Init_thread(argc, argv, required, provided);
}

int MPI_Finalize(void) {
  finalizes++;
  return PMPI_Finalize();
}

int solver_inits(void) { return inits; }
int solver_finalizes(void) { return finalizes; }

/* solver_digits returns each rank's digit, in the order of the communicator, after a nap. */
int solver_digits(int handle, int digit, int nap_ms) {
  MPI_Comm comm = MPI_Comm_f2c(handle);
  int size, digits[9], all = 0;
  usleep(1000 * nap_ms);
  MPI_Comm_size(comm, &size);
  MPI_Allgather(&digit, 1, MPI_INT, digits, 1, MPI_INT, comm);
  for (int i = 0; i < size; i++) all = 10 * all + digits[i];
  return all;
}

/* These pass a long message on MPI_COMM_WORLD, with the tag of the transport's frames. */
static char message[8 << 20];
static MPI_Request sending;

void solver_start_send(int to) { MPI_Isend(message, sizeof message, MPI_BYTE, to, 0, MPI_COMM_WORLD, &sending); }
void solver_finish_send(void) { MPI_Wait(&sending, MPI_STATUS_IGNORE); }
void solver_receive(void) { MPI_Recv(message, sizeof message, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); }
