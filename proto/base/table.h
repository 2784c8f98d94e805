/* A hash table from borrowed text to pointers. Zero-initialise one to start. */
#ifndef PROTO_BASE_TABLE_H
#define PROTO_BASE_TABLE_H

#include "proto/base/slice.h"

struct table {
    struct table_slot *slots;
    size_t count, capacity;
    bool fold; /* keys compare without regard to ASCII case */
};

void *table_find(const struct table *table, slice key);

/* Adds or replaces. The key must outlive the table; the value is not NULL. False if memory ran out. */
bool table_put(struct table *table, slice key, void *value);

void table_remove(struct table *table, slice key);

/* Leaves the table empty and ready for use. */
void table_free(struct table *table);

#endif
