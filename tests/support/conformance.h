/* Holds what a service says to the table in proto/wire/protocol.c. */
#ifndef TESTS_CONFORMANCE_H
#define TESTS_CONFORMANCE_H

#include "proto/base/fault.h"
#include "proto/wire/frame.h"
#include "proto/wire/protocol.h"

/* Both directions of one connection. Zero-initialise it. */
struct exchange {
    bool wants_every_key; /* not of a daemon, which may be a release from before the key */
    bool unreadable;      /* what was sent stopped being MessagePack */
    struct buffer sent;   /* a request that is not whole yet */
    struct frame_scanner scanner;
    struct buffer asked; /* each request's row or NULL, as replies come in the same order */
    size_t answered;
};

/* Any bytes, cut anywhere. */
void exchange_sent(struct exchange *exchange, slice bytes);
/* One whole frame. Fails on an unknown or repeated key, and on a value of the wrong type. */
int exchange_received(struct exchange *exchange, slice frame, struct fault *fault);
void exchange_free(struct exchange *exchange);

/* If set, it is told of each key and argument that came with a value other than nil or an empty list. */
extern void (*exchange_on_key)(const struct wire_key *key);

/* As proto/README.md writes it: "[text]?". It lasts until the test ends. */
const char *type_spelling(const struct wire_type *type);

/* The set of the shapes that a result or a notification may hold. */
struct buffer *all_shapes(void);
/* Adds those that a type holds to such a set. */
void add_shapes(struct buffer *shapes, const struct wire_type *type);

#endif
