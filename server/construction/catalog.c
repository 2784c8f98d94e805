#include "server/construction/catalog.h"

#include <assert.h>

const char *const class_source_words[] = {"default", "native", "blueprint", NULL};

void *catalog_add(struct catalog *catalog, struct shelf *shelf, slice name, size_t size) {
    assert(size >= sizeof(slice));
    slice *item = arena_alloc(&catalog->arena, size);
    if (!item) return NULL;
    *item = arena_copy(&catalog->arena, name);
    if (list_add(&shelf->items, &catalog->arena, item) && table_put(&shelf->index, *item, item)) return item;
    catalog->arena.failed = true;
    return NULL;
}

int catalog_base_type(const struct catalog *catalog, slice type) {
    const struct studio_type *studio = shelf_find(&catalog->types, type);
    if (studio) return (int)studio->base;
    return word_index(type_words, type);
}

void catalog_free(struct catalog *catalog) {
    table_free(&catalog->assets.index);
    table_free(&catalog->types.index);
    table_free(&catalog->profiles.index);
    table_free(&catalog->levels.index);
    arena_free(&catalog->arena);
}
