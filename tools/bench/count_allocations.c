#include "tools/bench/count_allocations.h"

#include <stdlib.h>

#define REPLACES __attribute__((visibility("default")))

void *system_malloc(size_t size) __asm__("__libc_malloc");
void *system_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *system_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static uint64_t allocations;

uint64_t allocations_so_far(void) {
    return allocations;
}

REPLACES void *malloc(size_t size) {
    ++allocations;
    return system_malloc(size);
}

REPLACES void *calloc(size_t count, size_t size) {
    ++allocations;
    return system_calloc(count, size);
}

REPLACES void *realloc(void *memory, size_t size) {
    ++allocations;
    return system_realloc(memory, size);
}
