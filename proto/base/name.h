/* A tag or a name held by value: at most 255 bytes, and always followed by a NUL. */
#ifndef PROTO_BASE_NAME_H
#define PROTO_BASE_NAME_H

#include "proto/base/limits.h"
#include "proto/base/slice.h"

struct name {
    uint8_t len;
    char text[LIMIT_NAME + 1];
};

static inline slice name_slice(const struct name *name) {
    return (slice){name->text, name->len};
}

/* False, with the name unchanged, if the text is too long. */
static inline bool name_set(struct name *name, slice text) {
    if (text.len > LIMIT_NAME) return false;
    if (text.len) memmove(name->text, text.ptr, text.len);
    name->len = (uint8_t)text.len;
    name->text[text.len] = '\0';
    return true;
}

#endif
