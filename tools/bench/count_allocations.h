/* Counts calls to malloc, calloc and realloc, under glibc. It is linked into the benchmark and preloaded into
 * a daemon, which keeps its count in the file that ALLOCATION_COUNT_FILE names. */
#ifndef BENCH_COUNT_ALLOCATIONS_H
#define BENCH_COUNT_ALLOCATIONS_H

#include <stdint.h>

uint64_t allocations_so_far(void);

#endif
