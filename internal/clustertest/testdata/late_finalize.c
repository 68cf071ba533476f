/* In front of libpmix, this makes rank 1's first PMIx_Finalize late. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

int PMIx_Finalize(void *info, size_t ninfo) {
  static int calls;
  if (calls++ == 0 && atoi(getenv("PMIX_RANK")) == 1) sleep(4);
  int (*next)(void *, size_t) = dlsym(RTLD_NEXT, "PMIx_Finalize");
  return next(info, ninfo);
}
