/* Prints, as peer.c does, how long a bare cache line takes from one core to another. */
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 7, REPEATS = 10000 };

static double microseconds(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}

int main(void) {
  atomic_long *ping = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), *pong = ping + 32;
  pid_t child = ping == MAP_FAILED ? -1 : fork();
  if (child < 0) return 2;
  if (child == 0) {
    for (long turn = 1; turn <= ROUNDS * REPEATS; turn++) {
      while (*ping != turn) {}
      *pong = turn;
    }
    return 0;
  }
  double best = 1e9;
  for (long turn = 0; turn < ROUNDS * REPEATS;) {
    double start = microseconds();
    for (int i = 0; i < REPEATS; i++) {
      *ping = ++turn;
      while (*pong != turn) {}
    }
    double took = microseconds() - start;
    if (took < best) best = took;
  }
  wait(0);
  printf("line 64 %.3f\n", best / REPEATS / 2);
}
