#include "server/construction/field_value.h"

#include "proto/base/table.h"
#include <assert.h>

struct field_value field_value_collection(struct arena *arena, enum value_form form, size_t room) {
    assert(form == FORM_LIST || form == FORM_MAP);
    assert(room <= UINT32_MAX);
    struct field_value collection = {.form = form, .items = NULL, .room = (uint32_t)room};
    if (room) collection.items = arena_alloc(arena, room * sizeof(const struct field_value *));
    return collection;
}

void field_value_share(struct field_value *collection, const struct field_value *item) {
    assert(collection->count < collection->room);
    if (!collection->items) return; /* memory ran out */
    collection->items[collection->count++] = item;
    collection->items_size += field_value_size(item);
}

void field_value_add(struct field_value *collection, struct arena *arena, slice key,
                     struct field_value item) {
    struct field_value *copy = arena_alloc(arena, sizeof *copy);
    if (!copy) return;
    *copy = item;
    copy->key = key;
    field_value_share(collection, copy);
}

static struct table index_items(struct arena *arena, const struct field_value *map, bool keys_ignore_case) {
    struct table index = {.fold = keys_ignore_case};
    for (size_t i = 0; i < map->count; i++)
        if (!table_put(&index, map->items[i]->key, (void *)map->items[i])) arena->failed = true;
    return index;
}

struct field_value field_value_merge(struct arena *arena, const struct field_value *base,
                                     const struct field_value *changes, bool keys_ignore_case) {
    if (base->form != FORM_MAP || changes->form != FORM_MAP || !changes->count) return *changes;
    struct field_value merged = field_value_collection(arena, FORM_MAP, (size_t)base->count + changes->count);
    struct table changed = index_items(arena, changes, keys_ignore_case);
    struct table inherited = index_items(arena, base, keys_ignore_case);
    for (size_t i = 0; i < base->count; i++) {
        const struct field_value *item = base->items[i], *change = table_find(&changed, item->key);
        if (!change)
            field_value_share(&merged, item);
        else if (change->form != FORM_NULL)
            field_value_add(&merged, arena, item->key,
                            field_value_merge(arena, item, change, keys_ignore_case));
    }
    for (size_t i = 0; i < changes->count; i++)
        if (!table_find(&inherited, changes->items[i]->key)) field_value_share(&merged, changes->items[i]);
    table_free(&inherited);
    table_free(&changed);
    return merged;
}

size_t field_value_size(const struct field_value *value) {
    size_t size = 1 + value->items_size;
    if (value->key.len) size += 1 + value->key.len;
    if (value->form == FORM_TEXT) size += value->text.len;
    if (value->form == FORM_FLOAT) size += sizeof value->number;
    return size;
}
