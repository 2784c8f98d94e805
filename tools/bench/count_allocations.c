#include "tools/bench/count_allocations.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define REPLACES __attribute__((visibility("default")))

void *system_malloc(size_t size) __asm__("__libc_malloc");
void *system_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *system_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static uint64_t own_count, *allocations = &own_count;

__attribute__((constructor)) static void share_count(void) {
    const char *path = getenv("ALLOCATION_COUNT_FILE");
    int fd = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (fd < 0) return;
    void *shared = ftruncate(fd, sizeof own_count)
                       ? MAP_FAILED
                       : mmap(NULL, sizeof own_count, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (shared != MAP_FAILED) allocations = shared;
    close(fd);
}

uint64_t allocations_so_far(void) {
    return *allocations;
}

REPLACES void *malloc(size_t size) {
    ++*allocations;
    return system_malloc(size);
}

REPLACES void *calloc(size_t count, size_t size) {
    ++*allocations;
    return system_calloc(count, size);
}

REPLACES void *realloc(void *memory, size_t size) {
    ++*allocations;
    return system_realloc(memory, size);
}
