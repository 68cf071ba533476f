/* Every row of docs/from-c.md, on 4 ranks. Each rank writes what it sees to a file of its own. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define W MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define SHOW(row, ...) showN(row, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}) / sizeof(int))

static FILE *out;
static int rank, size, left, right, mine[12], got[16];
static const int counts[] = {1, 2, 3, 4}, offsets[] = {0, 1, 3, 6};

static void showN(const char *row, const int *values, int n) {
  fprintf(out, "%s", row);
  for (int i = 0; i < n; i++) fprintf(out, " %d", values[i]);
  fprintf(out, "\n");
}

static void showGot(const char *row, int n) {
  showN(row, got, n);
  memset(got, 0, sizeof got);
}

static void job(void) {
  int n, class;
  char text[MPI_MAX_ERROR_STRING], name[MPI_MAX_PROCESSOR_NAME], host[256];
  MPI_Query_thread(&n);
  SHOW("MPI_Init_thread", n == MPI_THREAD_MULTIPLE);
  SHOW("MPI_COMM_WORLD", size);
  SHOW("MPI_Comm_rank", rank, size);
  if (rank == 1) {
    MPI_Comm_size(MPI_COMM_SELF, &n);
    SHOW("MPI_COMM_SELF", n);
  }
  int *memory;
  MPI_Alloc_mem(sizeof(int), MPI_INFO_NULL, &memory);
  MPI_Sendrecv(mine, 1, MPI_INT, right, 0, memory, 1, MPI_INT, left, 0, W, IGNORE);
  SHOW("MPI_Alloc_mem", *memory);
  MPI_Free_mem(memory);
  double start = MPI_Wtime();
  MPI_Get_processor_name(name, &n);
  gethostname(host, sizeof host);
  SHOW("MPI_Wtime", MPI_Wtime() >= start, strncmp(name, host, n) == 0);
  MPI_Comm_set_errhandler(W, MPI_ERRORS_RETURN);
  int code = MPI_Sendrecv(mine, 2, MPI_INT, right, 0, &n, 1, MPI_INT, left, 0, W, IGNORE);
  MPI_Comm_set_errhandler(W, MPI_ERRORS_ARE_FATAL);
  MPI_Error_class(code, &class);
  MPI_Error_string(code, text, &n);
  SHOW("MPI_Error_class", class == MPI_ERR_TRUNCATE, strstr(text, "truncated") != NULL);
}

static void messages(void) {
  MPI_Request r[2];
  MPI_Status status;
  MPI_Message message;
  int done, n;
  MPI_Irecv(got, 1, MPI_INT, left, 0, W, &r[0]);
  MPI_Irecv(got + 1, 1, MPI_INT, left, 0, W, &r[1]);
  MPI_Barrier(W);
  MPI_Send(mine, 1, MPI_INT, right, 0, W);
  MPI_Rsend(mine + 1, 1, MPI_INT, right, 0, W);
  MPI_Waitall(2, r, (MPI_Status[2]){0});
  showGot("MPI_Send", 2);

  MPI_Issend(mine, 1, MPI_INT, right, 0, W, &r[0]);
  MPI_Test(&r[0], &done, IGNORE);
  MPI_Barrier(W);
  MPI_Recv(got, 16, MPI_INT, left, 0, W, IGNORE);
  MPI_Wait(&r[0], IGNORE);
  showGot("MPI_Recv", 2);
  MPI_Irecv(got, 1, MPI_INT, left, 0, W, &r[0]);
  MPI_Ssend(mine + 2, 1, MPI_INT, right, 0, W);
  MPI_Wait(&r[0], IGNORE);
  SHOW("MPI_Ssend", done, got[0]);

  MPI_Sendrecv(mine, 2, MPI_INT, right, 5, got, 2, MPI_INT, left, 5, W, IGNORE);
  showN("MPI_Sendrecv", got, 2);
  MPI_Sendrecv_replace(got, 2, MPI_INT, right, 0, left, 0, W, IGNORE);
  showGot("MPI_Sendrecv_replace", 2);

  static char room[1024];
  MPI_Buffer_attach(room, sizeof room);
  n = mine[3];
  MPI_Bsend(&n, 1, MPI_INT, right, 0, W);
  n = -1;
  MPI_Recv(got, 1, MPI_INT, left, 0, W, IGNORE);
  showGot("MPI_Bsend", 1);

  MPI_Isend(mine, 6, MPI_INT, right, 7, W, &r[0]);
  MPI_Probe(left, 7, W, &status);
  MPI_Get_count(&status, MPI_INT, &n);
  MPI_Iprobe(left, 8, W, &done, IGNORE);
  SHOW("MPI_Probe", n, done);
  MPI_Datatype point;
  MPI_Type_contiguous(3, MPI_INT, &point);
  MPI_Type_commit(&point);
  MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, W, &message, &status);
  SHOW("MPI_SOURCE", status.MPI_SOURCE, status.MPI_TAG);
  MPI_Mrecv(got, 2, point, &message, &status);
  showGot("MPI_Mprobe", 6);
  MPI_Get_count(&status, point, &n);
  SHOW("MPI_Get_count", n);
  MPI_Wait(&r[0], IGNORE);
  MPI_Recv(got, 1, MPI_INT, MPI_PROC_NULL, 0, W, &status);
  SHOW("MPI_ANY_SOURCE", got[0], status.MPI_SOURCE == MPI_PROC_NULL, status.MPI_TAG == MPI_ANY_TAG);
  MPI_Barrier(W);
}

static void requests(void) {
  MPI_Request r[2];
  MPI_Status status, statuses[2];
  int done, n, index, indexes[2], *bound;
  MPI_Irecv(got, 2, MPI_INT, left, 0, W, &r[0]);
  MPI_Isend(mine, 2, MPI_INT, right, 0, W, &r[1]);
  MPI_Waitall(2, r, statuses);
  showGot("MPI_Isend", 2);

  MPI_Irecv(got, 1, MPI_INT, left, 9, W, &r[0]);
  MPI_Isend(mine, 1, MPI_INT, MPI_PROC_NULL, 0, W, &r[1]);
  MPI_Waitany(2, r, &index, IGNORE);
  SHOW("MPI_Waitall", index);
  MPI_Test(&r[0], &done, IGNORE);
  MPI_Cancel(&r[0]);
  MPI_Wait(&r[0], &status);
  MPI_Test_cancelled(&status, &n);
  SHOW("MPI_Wait", done, n);

  r[0] = MPI_REQUEST_NULL;
  MPI_Waitany(1, r, &index, IGNORE);
  MPI_Comm_get_attr(W, MPI_TAG_UB, &bound, &done);
  MPI_Sendrecv(mine, 1, MPI_INT, right, *bound, got, 1, MPI_INT, left, *bound, W, IGNORE);
  SHOW("MPI_UNDEFINED", index == MPI_UNDEFINED, got[0]);

  int completions = 0;
  MPI_Isend(mine, 1, MPI_INT, MPI_PROC_NULL, 0, W, &r[1]);
  for (int i = 0; i < 2; i++) {
    MPI_Testsome(2, r, &n, indexes, statuses);
    completions += n == MPI_UNDEFINED ? 0 : n;
  }
  MPI_Testany(2, r, &index, &done, IGNORE);
  MPI_Testall(2, r, &done, statuses);
  MPI_Waitsome(2, r, &n, indexes, statuses);
  SHOW("MPI_Testall", completions, done, n == MPI_UNDEFINED);

  MPI_Recv_init(got, 2, MPI_INT, left, 0, W, &r[0]);
  MPI_Send_init(mine, 2, MPI_INT, right, 0, W, &r[1]);
  MPI_Startall(2, r);
  MPI_Waitall(2, r, statuses);
  showGot("MPI_Send_init", 2);
  MPI_Comm ring;
  MPI_Cart_create(W, 1, &size, (int[]){1}, 0, &ring);
  int ones[] = {1, 1};
  MPI_Aint places[] = {0, sizeof(int)};
  MPI_Datatype types[] = {MPI_INT, MPI_INT};
  MPI_Neighbor_alltoallw(mine, ones, places, types, got, ones, places, types, ring);
  showGot("MPI_Send_init", 2);
}

/* BOTH shows a collective, and then its nonblocking twin. */
#define BOTH(call, twin, n, ...) \
  call(__VA_ARGS__, W);          \
  showGot(#call, n);             \
  twin(__VA_ARGS__, W, &r);      \
  MPI_Wait(&r, IGNORE);          \
  showGot(#call, n)

static void collectives(void) {
  MPI_Request r;
  MPI_Barrier(W);
  MPI_Ibarrier(W, &r);
  MPI_Wait(&r, IGNORE);
  showGot("MPI_Barrier", 0);
  int each[] = {rank + 1, rank + 1, rank + 1, rank + 1}, places[] = {0, rank + 1, 2 * (rank + 1), 3 * (rank + 1)};
  BOTH(MPI_Bcast, MPI_Ibcast, 2, rank == 1 ? mine : got, 2, MPI_INT, 1);
  BOTH(MPI_Reduce, MPI_Ireduce, 2, mine, got, 2, MPI_INT, MPI_SUM, 1);
  BOTH(MPI_Allreduce, MPI_Iallreduce, 2, mine, got, 2, MPI_INT, MPI_SUM);
  BOTH(MPI_Scan, MPI_Iscan, 2, mine, got, 2, MPI_INT, MPI_SUM);
  BOTH(MPI_Exscan, MPI_Iexscan, rank ? 2 : 0, mine, got, 2, MPI_INT, MPI_SUM);
  BOTH(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, 2, mine, got, 2, MPI_INT, MPI_SUM);
  BOTH(MPI_Gather, MPI_Igather, 8, mine, 2, MPI_INT, got, 2, MPI_INT, 1);
  BOTH(MPI_Gatherv, MPI_Igatherv, 10, mine, rank + 1, MPI_INT, got, counts, offsets, MPI_INT, 1);
  BOTH(MPI_Scatter, MPI_Iscatter, 2, mine, 2, MPI_INT, got, 2, MPI_INT, 1);
  BOTH(MPI_Scatterv, MPI_Iscatterv, rank + 1, mine, counts, offsets, MPI_INT, got, rank + 1, MPI_INT, 1);
  BOTH(MPI_Allgather, MPI_Iallgather, 8, mine, 2, MPI_INT, got, 2, MPI_INT);
  BOTH(MPI_Allgatherv, MPI_Iallgatherv, 10, mine, rank + 1, MPI_INT, got, counts, offsets, MPI_INT);
  BOTH(MPI_Alltoall, MPI_Ialltoall, 8, mine, 2, MPI_INT, got, 2, MPI_INT);
  BOTH(MPI_Alltoallv, MPI_Ialltoallv, 4 * (rank + 1), mine, counts, offsets, MPI_INT, got, each, places, MPI_INT);
  got[rank] = mine[1];
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, got, 1, MPI_INT, W);
  showGot("MPI_IN_PLACE", 4);
}

static int reduced(int value, MPI_Op op) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, op, W);
  return value;
}

static void first(void *in, void *inout, int *n, MPI_Datatype *type) { memcpy(inout, in, *n * sizeof(int)); }

static void ops(void) {
  int v = rank + 4, odd = rank % 2, pair[] = {odd, rank};
  MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_LAND, MPI_LOR, MPI_LXOR, MPI_OP_NULL};
  MPI_Op_create(first, 0, &ops[10]);
  for (int i = 0; i < 11; i++) got[i] = reduced(i < 7 || i == 10 ? v : rank > 0, ops[i]);
  showN("MPI_SUM", got, 4);
  showN("MPI_BAND", got + 4, 3);
  showN("MPI_LAND", got + 7, 2);
  showN("MPI_Op_create", got + 9, 2);
  MPI_Allreduce(pair, got, 1, MPI_2INT, MPI_MINLOC, W);
  MPI_Allreduce(pair, got + 2, 1, MPI_2INT, MPI_MAXLOC, W);
  showGot("MPI_MINLOC", 4);
}

static void showPlace(const char *row, MPI_Comm c) {
  int r = -1, n = 0;
  if (c != MPI_COMM_NULL) {
    MPI_Comm_rank(c, &r);
    MPI_Comm_size(c, &n);
    MPI_Comm_free(&c);
  }
  SHOW(row, r, n);
}

static void communicators(void) {
  MPI_Comm c, grid;
  MPI_Group all, some;
  MPI_Comm_dup(W, &c);
  showPlace("MPI_Comm_dup", c);
  MPI_Comm_split(W, rank ? rank % 2 : MPI_UNDEFINED, -rank, &c);
  showPlace("MPI_Comm_split", c);
  MPI_Comm_split_type(W, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &c);
  showPlace("MPI_Comm_split_type", c);
  MPI_Comm_group(W, &all);
  MPI_Group_incl(all, 2, (int[]){1, 3}, &some);
  MPI_Comm_create(W, some, &c);
  showPlace("MPI_Comm_create", c);

  int dims[2] = {0}, n;
  MPI_Dims_create(12, 2, dims);
  showN("MPI_Dims_create", dims, 2);
  MPI_Cart_create(W, 2, (int[]){2, 2}, (int[]){1, 0}, 0, &grid);
  MPI_Cart_get(grid, 2, got, got + 2, got + 4);
  showGot("MPI_Cart_get", 6);
  MPI_Cart_coords(grid, 2, 2, got);
  MPI_Cart_rank(grid, (int[]){3, 1}, got + 2);
  showGot("MPI_Cart_coords", 3);
  MPI_Cart_shift(grid, 1, 1, &n, got);
  SHOW("MPI_Cart_shift", n == MPI_PROC_NULL ? -1 : n, got[0] == MPI_PROC_NULL ? -1 : got[0]);
  MPI_Cart_sub(grid, (int[]){1, 0}, &c);
  showPlace("MPI_Cart_shift", c);
}

static void pass(const char *row, MPI_Datatype type, int n) {
  MPI_Type_commit(&type);
  MPI_Sendrecv(mine, 1, type, right, 0, got, n, MPI_INT, left, 0, W, IGNORE);
  showGot(row, n);
}

static void datatypes(void) {
  MPI_Datatype type;
  struct { double x; char c; } a = {rank, 'a' + rank}, b;
  MPI_Sendrecv(&a.x, 1, MPI_DOUBLE, right, 0, &b.x, 1, MPI_DOUBLE, left, 0, W, IGNORE);
  MPI_Sendrecv(&a.c, 1, MPI_BYTE, right, 0, &b.c, 1, MPI_BYTE, left, 0, W, IGNORE);
  SHOW("MPI_DOUBLE", b.x, b.c);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_DOUBLE, MPI_BYTE}, &type);
  MPI_Type_commit(&type);
  MPI_Sendrecv(&a, 1, type, left, 0, &b, 1, type, right, 0, W, IGNORE);
  SHOW("MPI_Type_contiguous", b.x, b.c);
  MPI_Type_vector(3, 2, 4, MPI_INT, &type);
  pass("MPI_Type_vector", type, 6);
  MPI_Type_create_subarray(2, (int[]){3, 4}, (int[]){2, 3}, (int[]){1, 0}, MPI_ORDER_C, MPI_INT, &type);
  pass("MPI_Type_create_subarray", type, 6);
  MPI_Type_indexed(2, (int[]){2, 1}, (int[]){7, 2}, MPI_INT, &type);
  pass("MPI_Type_indexed", type, 3);

  char packed[64];
  int at = 0;
  MPI_Pack(mine + 5, 1, MPI_INT, packed, sizeof packed, &at, W);
  MPI_Sendrecv_replace(packed, at, MPI_PACKED, right, 0, left, 0, W, IGNORE);
  MPI_Unpack(packed, at, &(int){0}, got, 1, MPI_INT, W);
  showGot("MPI_Pack", 1);
}

static void windows(void) {
  MPI_Win w;
  MPI_Aint bytes;
  int *local, *theirs, unit;
  MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, W, &local, &w);
  memcpy(local, mine, 4 * sizeof(int));
  MPI_Win_fence(0, w);
  MPI_Put(mine + 7, 1, MPI_INT, right, 1, 1, MPI_INT, w);
  MPI_Get(got, 2, MPI_INT, right, 2, 2, MPI_INT, w);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, w);
  showGot("MPI_Put", 2);

  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, right, 0, w);
  MPI_Accumulate(mine + 5, 1, MPI_INT, right, 0, 1, MPI_INT, MPI_SUM, w);
  MPI_Win_flush(right, w);
  MPI_Get_accumulate(mine, 2, MPI_INT, got, 2, MPI_INT, right, 0, 2, MPI_INT, MPI_MAX, w);
  MPI_Win_unlock(right, w);
  showGot("MPI_Accumulate", 2);
  MPI_Win_lock(MPI_LOCK_SHARED, right, 0, w);
  MPI_Fetch_and_op(&(int){9}, got, MPI_INT, right, 2, MPI_REPLACE, w);
  MPI_Win_unlock(right, w);
  showGot("MPI_Win_lock", 1);
  MPI_Win_lock_all(0, w);
  MPI_Compare_and_swap(&(int){11}, &(int){9}, got, MPI_INT, right, 2, w);
  MPI_Win_flush_all(w);
  showN("MPI_Fetch_and_op", got, 1);
  MPI_Fetch_and_op(NULL, got, MPI_INT, right, 2, MPI_NO_OP, w);
  MPI_Win_unlock_all(w);
  showN("MPI_Win_lock_all", got, 1);
  showGot("MPI_REPLACE", 1);
  MPI_Barrier(W);
  showN("MPI_Win_allocate", local, 4);
  MPI_Win_free(&w);

  MPI_Win_allocate_shared(sizeof(int), sizeof(int), MPI_INFO_NULL, W, &local, &w);
  *local = mine[6];
  MPI_Win_fence(0, w);
  MPI_Win_shared_query(w, left, &bytes, &unit, &theirs);
  SHOW("MPI_Win_allocate_shared", *theirs);
  MPI_Win_free(&w);
}

static void files(void) {
  MPI_File f;
  MPI_Offset bytes;
  MPI_Datatype column;
  MPI_Type_create_subarray(2, (int[]){2, 4}, (int[]){2, 1}, (int[]){0, rank}, MPI_ORDER_C, MPI_INT, &column);
  MPI_Type_commit(&column);
  MPI_File_open(W, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &f);
  MPI_File_write_ordered(f, mine, rank + 1, MPI_INT, IGNORE);
  MPI_File_write_at(f, 72 + 4 * rank, mine + 9, 1, MPI_INT, IGNORE);
  MPI_File_set_view(f, 40, MPI_INT, column, "native", MPI_INFO_NULL);
  MPI_File_write_all(f, mine, 2, MPI_INT, IGNORE);
  MPI_File_close(&f);
  MPI_Barrier(W);

  MPI_File_open(W, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &f);
  MPI_File_get_size(f, &bytes);
  SHOW("MPI_File_open", bytes);
  MPI_File_read_at(f, 40, got, 12, MPI_INT, IGNORE);
  showGot("MPI_File_write_at", 12);
  MPI_File_read_ordered(f, got, 4 - rank, MPI_INT, IGNORE);
  showGot("MPI_File_write_ordered", 4 - rank);
  MPI_File_set_view(f, 40, MPI_INT, column, "native", MPI_INFO_NULL);
  MPI_File_read_all(f, got, 2, MPI_INT, IGNORE);
  showGot("MPI_File_set_view", 2);
  MPI_File_close(&f);
}

int main(int argc, char **argv) {
  int provided;
  char name[16];
  if (argc > 1) {
    MPI_Init(&argc, &argv);
    MPI_Abort(W, 42);
  }
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(W, &rank);
  MPI_Comm_size(W, &size);
  left = (rank + size - 1) % size, right = (rank + 1) % size;
  for (int i = 0; i < 12; i++) mine[i] = 100 * rank + i;
  sprintf(name, "rank%d", rank);
  out = fopen(name, "w");
  job(), messages(), requests(), collectives(), ops(), communicators(), datatypes(), windows(), files();
  showGot("MPI_Init", 0);
  fclose(out);
  return MPI_Finalize();
}
