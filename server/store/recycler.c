/* SQLite allocates a few small blocks for each statement that it runs, and some builds, such as Debian's,
 * leave out its own cache for them. This allocator keeps freed blocks by size, so a steady stream of commits
 * calls no malloc. */
#include "server/store/store.h"
#include "server/store/vfs.h"
#include <stdlib.h>

#define STEP 64
#define STEPPED_UP_TO 2048 /* larger sizes double */
#define LARGEST 65536
#define CLASSES (STEPPED_UP_TO / STEP + 5)
#define KEPT_BYTES ((size_t)256 * 1024) /* for each class */

struct block {
    size_t size;
    struct block *next;
};

static struct shelf_of_blocks {
    struct block *first;
    size_t bytes;
} classes[CLASSES];

static int round_up(int size) {
    if (size <= STEPPED_UP_TO || size > LARGEST) return (size + STEP - 1) / STEP * STEP;
    int rounded = STEPPED_UP_TO;
    while (rounded < size) rounded *= 2;
    return rounded;
}

static struct shelf_of_blocks *class_of(size_t size) {
    if (size <= STEPPED_UP_TO) return &classes[size / STEP - 1];
    size_t index = STEPPED_UP_TO / STEP - 1;
    for (size_t rounded = STEPPED_UP_TO; rounded < size; rounded *= 2) index++;
    return size <= LARGEST ? &classes[index] : NULL;
}

static void *allocate(int asked) {
    size_t size = (size_t)round_up(asked > 0 ? asked : 1);
    struct shelf_of_blocks *class = class_of(size);
    struct block *block = class ? class->first : NULL;
    if (block) {
        class->first = block->next;
        class->bytes -= size;
    } else if ((block = malloc(sizeof *block + size))) {
        block->size = size;
    }
    return block ? block + 1 : NULL;
}

static int size_of(void *memory) {
    return (int)((struct block *)memory - 1)->size;
}

static void release(void *memory) {
    struct block *block = (struct block *)memory - 1;
    struct shelf_of_blocks *class = class_of(block->size);
    if (!class || class->bytes >= KEPT_BYTES) {
        free(block);
        return;
    }
    block->next = class->first;
    class->first = block;
    class->bytes += block->size;
}

static void *reallocate(void *memory, int size) {
    void *moved = allocate(size);
    if (!moved) return NULL;
    memcpy(moved, memory, (size_t)(size < size_of(memory) ? size : size_of(memory)));
    release(memory);
    return moved;
}

static int start(void *unused) {
    (void)unused;
    return SQLITE_OK;
}

static void stop(void *unused) {
    (void)unused;
}

void store_own_the_process(void) {
    static const sqlite3_mem_methods methods = {allocate, release, reallocate, size_of,
                                                round_up, start,   stop,       NULL};
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);
    vfs_register();
}
