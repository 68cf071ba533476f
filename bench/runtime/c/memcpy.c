/* The yardstick for messages between mpi.Alloc buffers. Prints a row as peer.c does. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 7, REPEATS = 100, BYTES = 4 << 20 };

static double microseconds(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

int main(void) {
  void *(*volatile copy)(void *, const void *, size_t) = memcpy;
  char *from = malloc(BYTES), *to = malloc(BYTES);
  if (!from || !to) return 2;
  memset(from, 1, BYTES);
  copy(to, from, BYTES);
  double rounds[ROUNDS];
  for (int i = 0; i < ROUNDS; i++) {
    double start = microseconds();
    for (int j = 0; j < REPEATS; j++) copy(to, from, BYTES);
    rounds[i] = microseconds() - start;
  }
  qsort(rounds, ROUNDS, sizeof *rounds, ascending);
  printf("pingpong-alloc %d %.3f\n", BYTES, rounds[ROUNDS / 2] / REPEATS);
}
