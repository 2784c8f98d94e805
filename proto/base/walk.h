/* A walk through a tree of files, as both sides see it: the walker makes the calls to the system, and the
 * visitor decides what the names mean. */
#ifndef PROTO_BASE_WALK_H
#define PROTO_BASE_WALK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum walk_kind {
    WALK_FOLDER,   /* told before it is listed, and only once, however many links lead to it */
    WALK_FILE,     /* a regular one */
    WALK_SPECIAL,  /* a device, pipe or socket */
    WALK_UNKNOWN,  /* it could not be looked at */
    WALK_UNLISTED, /* the folder that was just told of could not be listed */
};

/* Valid during one visit. */
struct walk_entry {
    enum walk_kind kind;
    const char *path;
    const char *name; /* below the top, with "/" between its parts; "" for the top itself */
    int depth;        /* 0 for the top */
    uint64_t size;
    const char *problem; /* why it is unknown or unlisted, or a read failed */
    /* For a file, which is opened only if it is read. `count` is less than `size` only at its end. */
    bool (*read)(struct walk_entry *entry, char *into, size_t size, size_t *count);
    bool (*rewind)(struct walk_entry *entry);
};

enum walk_step { WALK_ON, WALK_AROUND /* leaves a folder unlisted */, WALK_STOP };

struct walk_visitor {
    /* Of a name's last part. What is hidden is not even looked at. */
    bool (*is_hidden)(const char *name);
    enum walk_step (*visit)(struct walk_entry *entry, void *context);
    void *context;
};

/* Visits the top and all below it, following links, with each folder's names in byte order. False if memory
 * ran out. */
typedef bool walker(const char *top, const struct walk_visitor *visitor);

#endif
