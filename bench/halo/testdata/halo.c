/* examples/halo in C: the same grid, messages, order of operations and check of the result.
 *
 * usage: halo -n CELLS -steps STEPS -time */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BORDERS = 26 };

static const double rate = 0.25, tolerance = 1e-10;
static const int waves[3] = {1, 2, 3};

static int n, ranks[3], at[3], first[3], size[3];
static double *now, *next, *columns;

typedef struct {
  int lo[3], hi[3];
} box;

typedef struct {
  int neighbour, send_key, recv_key, cells;
  box face, ghost;
  double *send, *recv;
} border;

static border borders[BORDERS];

static size_t cell(int x, int y, int z) { return ((size_t)x * (size[1] + 2) + y) * (size[2] + 2) + z; }

static void share_grid(int rank, int count) {
  ranks[0] = ranks[1] = ranks[2] = 1;
  for (int axis = 0, factor = 2; count > 1;) {
    if (count % factor != 0) {
      factor++;
      continue;
    }
    ranks[axis++ % 3] *= factor;
    count /= factor;
  }
  at[0] = rank / (ranks[1] * ranks[2]);
  at[1] = rank / ranks[2] % ranks[1];
  at[2] = rank % ranks[2];
  for (int axis = 0; axis < 3; axis++) {
    first[axis] = at[axis] * n / ranks[axis];
    size[axis] = (at[axis] + 1) * n / ranks[axis] - first[axis];
  }
}

static double initial(int x, int y, int z) {
  int phase = (waves[0] * (first[0] + x) + waves[1] * (first[1] + y) + waves[2] * (first[2] + z)) % n;
  return cos(2 * M_PI * phase / n);
}

static void make_block(void) {
  size_t cells = cell(size[0] + 2, 0, 0);
  now = calloc(cells, sizeof(double));
  next = calloc(cells, sizeof(double));
  columns = calloc(size[2] + 2, sizeof(double));
  for (int x = 0; x < size[0]; x++)
    for (int y = 0; y < size[1]; y++)
      for (int z = 0; z < size[2]; z++) now[cell(x + 1, y + 1, z + 1)] = initial(x, y, z);
}

/* The cells on side dir: the rank's outermost at depth 0, the ghosts at depth 1. */
static box layer(const int dir[3], int depth) {
  box b;
  for (int axis = 0; axis < 3; axis++) {
    b.lo[axis] = dir[axis] < 0 ? 1 - depth : dir[axis] > 0 ? size[axis] + depth : 1;
    b.hi[axis] = b.lo[axis] + (dir[axis] == 0 ? size[axis] : 1);
  }
  return b;
}

static void make_borders(void) {
  border *b = borders;
  for (int key = 0; key < 27; key++) {
    int dir[3] = {key / 9 - 1, key / 3 % 3 - 1, key % 3 - 1};
    if (!dir[0] && !dir[1] && !dir[2]) continue;
    *b = (border){.send_key = key, .recv_key = 26 - key, .cells = 1, .face = layer(dir, 0), .ghost = layer(dir, 1)};
    for (int axis = 0; axis < 3; axis++) {
      b->neighbour = b->neighbour * ranks[axis] + (at[axis] + dir[axis] + ranks[axis]) % ranks[axis];
      b->cells *= b->face.hi[axis] - b->face.lo[axis];
    }
    b->send = calloc(b->cells, sizeof(double));
    b->recv = calloc(b->cells, sizeof(double));
    b++;
  }
}

static void pack(const box *from, double *buf) {
  size_t run = from->hi[2] - from->lo[2];
  for (int x = from->lo[0]; x < from->hi[0]; x++)
    for (int y = from->lo[1]; y < from->hi[1]; y++, buf += run)
      memcpy(buf, now + cell(x, y, from->lo[2]), run * sizeof(double));
}

static void unpack(const box *to, const double *buf) {
  size_t run = to->hi[2] - to->lo[2];
  for (int x = to->lo[0]; x < to->hi[0]; x++)
    for (int y = to->lo[1]; y < to->hi[1]; y++, buf += run)
      memcpy(now + cell(x, y, to->lo[2]), buf, run * sizeof(double));
}

static void exchange(void) {
  MPI_Request requests[2 * BORDERS], *r = requests;
  MPI_Status statuses[2 * BORDERS];
  for (border *b = borders; b < borders + BORDERS; b++)
    MPI_Irecv(b->recv, b->cells, MPI_DOUBLE, b->neighbour, b->recv_key, MPI_COMM_WORLD, r++);
  for (border *b = borders; b < borders + BORDERS; b++)
    MPI_Isend(b->send, b->cells, MPI_DOUBLE, b->neighbour, b->send_key, MPI_COMM_WORLD, r++);
  MPI_Waitall(2 * BORDERS, requests, statuses);
}

static void add_columns(int x, int y, double *restrict sums) {
  int length = size[2] + 2;
  const double *north = now + cell(x - 1, y, 0), *nw = north - length, *ne = north + length;
  const double *middle = now + cell(x, y, 0), *west = middle - length, *east = middle + length;
  const double *south = now + cell(x + 1, y, 0), *sw = south - length, *se = south + length;
  for (int z = 0; z < length; z++)
    sums[z] = (nw[z] + north[z] + ne[z]) + (west[z] + middle[z] + east[z]) + (sw[z] + south[z] + se[z]);
}

static void relax(double *restrict to, const double *from) {
  for (int z = 1; z <= size[2]; z++)
    to[z] = (1 - rate) * from[z] + rate / 27 * (columns[z - 1] + columns[z] + columns[z + 1]);
}

static void step(void) {
  for (int x = 1; x <= size[0]; x++)
    for (int y = 1; y <= size[1]; y++) {
      add_columns(x, y, columns);
      relax(next + cell(x, y, 0), now + cell(x, y, 0));
    }
  double *old = now;
  now = next;
  next = old;
}

/* Whether every cell of the block is near the exact solution. */
static int verified(int steps) {
  double mean = 1;
  for (int axis = 0; axis < 3; axis++) mean *= (1 + 2 * cos(2 * M_PI * waves[axis] / n)) / 3;
  double amplitude = pow(1 - rate + rate * mean, steps);
  for (int x = 0; x < size[0]; x++)
    for (int y = 0; y < size[1]; y++)
      for (int z = 0; z < size[2]; z++)
        if (!(fabs(now[cell(x + 1, y + 1, z + 1)] - amplitude * initial(x, y, z)) <= tolerance)) return 0;
  return 1;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (argc != 6) {
    fprintf(stderr, "usage: halo -n CELLS -steps STEPS -time\n");
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  n = atoi(argv[2]);
  int steps = atoi(argv[4]), rank, count;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  share_grid(rank, count);
  make_block();
  make_borders();

  MPI_Barrier(MPI_COMM_WORLD);
  double times[2] = {0, 0}, slowest[2];
  for (int i = 0; i < steps; i++) {
    double start = MPI_Wtime();
    for (border *b = borders; b < borders + BORDERS; b++) pack(&b->face, b->send);
    exchange();
    for (border *b = borders; b < borders + BORDERS; b++) unpack(&b->ghost, b->recv);
    double exchanged = MPI_Wtime();
    step();
    times[0] += exchanged - start;
    times[1] += MPI_Wtime() - exchanged;
  }

  if (!verified(steps)) {
    fprintf(stderr, "rank %d has a wrong result\n", rank);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Reduce(times, slowest, 2, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("communication %.6f s, computation %.6f s\n", slowest[0], slowest[1]);
  MPI_Finalize();
}
