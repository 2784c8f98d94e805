#include "server/construction/field_value.h"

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

size_t field_value_size(const struct field_value *value) {
    size_t size = 1 + value->items_size;
    if (value->key.len) size += 1 + value->key.len;
    if (value->form == FORM_TEXT) size += value->text.len;
    if (value->form == FORM_FLOAT) size += sizeof value->number;
    return size;
}
