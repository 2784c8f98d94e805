/* Counts this program's calls to malloc, calloc and realloc, under glibc. */
#ifndef BENCH_COUNT_ALLOCATIONS_H
#define BENCH_COUNT_ALLOCATIONS_H

#include <stdint.h>

uint64_t allocations_so_far(void);

#endif
