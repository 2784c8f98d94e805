/* The protocol as data: each method and notification, and the keys and types of all that they carry. The
 * service checks requests by it, and tests hold the service's replies and proto/README.md to it. */
#ifndef PROTO_WIRE_PROTOCOL_H
#define PROTO_WIRE_PROTOCOL_H

#include "proto/base/slice.h"
#include "proto/wire/keys.h"

enum wire_kind {
    WIRE_ANY,
    WIRE_BOOL,
    WIRE_INT,
    WIRE_COUNT, /* an integer that is not negative */
    WIRE_FLOAT,
    WIRE_TEXT,
    WIRE_NAME,    /* UTF-8 of at most LIMIT_NAME bytes */
    WIRE_NOTE,    /* UTF-8 of at most LIMIT_NOTE bytes */
    WIRE_BYTES,   /* sent as `bin` */
    WIRE_CHANNEL, /* its name or number */
    WIRE_MAYBE,   /* an `item`, nil or absent */
    WIRE_JUDGED,  /* an `item` that its method checks, as a wrong one has an answer of its own */
    WIRE_LIST,    /* of `item` */
    WIRE_PAIR,    /* [item, second] */
    WIRE_MAP,     /* from any text to `item` */
    WIRE_SHAPE,   /* a map with `keys`, and with those of the shape `item`, if there is one */
};

struct wire_type {
    enum wire_kind kind;
    const char *name; /* of a shape, unless it is one method's result and no more */
    const struct wire_type *item, *second;
    const struct wire_key *keys;
};

/* A key of a map, or an argument. A list of them ends with a NULL name. */
struct wire_key {
    const char *name;
    const struct wire_type *type;
};

/* An option has the same type in every method that takes it. Messages list options in this order. */
#define WIRE_OPTIONS(X)                                                                                      \
    X(source, KEY_SOURCE, NAME)                                                                              \
    X(frame, KEY_FRAME, INT)                                                                                 \
    X(expect, KEY_EXPECT, TEXT)                                                                              \
    X(force, KEY_FORCE, BOOL)                                                                                \
    X(snapshot, KEY_SNAPSHOT, BOOL)                                                                          \
    X(skip_redundant, KEY_SKIP_REDUNDANT, BOOL)                                                              \
    X(name, KEY_NAME, NAME)                                                                                  \
    X(instance, KEY_INSTANCE, NAME)                                                                          \
    X(token, KEY_TOKEN, TEXT)                                                                                \
    X(protocol, KEY_PROTOCOL, COUNT)                                                                         \
    X(at, KEY_AT, COUNT)                                                                                     \
    X(at_time_us, KEY_AT_TIME_US, INT)                                                                       \
    X(from, KEY_FROM, TEXT)                                                                                  \
    X(channel, KEY_CHANNEL, CHANNEL)                                                                         \
    X(channels, KEY_CHANNELS, LIST(CHANNEL))                                                                 \
    X(under, KEY_UNDER, TEXT)                                                                                \
    X(run, KEY_RUN, COUNT)                                                                                   \
    X(after, KEY_AFTER, COUNT)                                                                               \
    X(before, KEY_BEFORE, COUNT)                                                                             \
    X(after_time_us, KEY_AFTER_TIME_US, INT)                                                                 \
    X(before_time_us, KEY_BEFORE_TIME_US, INT)                                                               \
    X(limit, KEY_LIMIT, COUNT)                                                                               \
    X(block, KEY_BLOCK, COUNT)                                                                               \
    X(newest, KEY_NEWEST, BOOL)                                                                              \
    X(label, KEY_LABEL, NAME)                                                                                \
    X(new_run, KEY_NEW_RUN, BOOL)                                                                            \
    X(dry_run, KEY_DRY_RUN, BOOL)                                                                            \
    X(revision, KEY_REVISION, COUNT)                                                                         \
    X(level, KEY_LEVEL, NAME)                                                                                \
    X(world, KEY_WORLD, NAME)                                                                                \
    X(asset, KEY_ASSET, NAME)                                                                                \
    X(role, KEY_ROLE, NAME)                                                                                  \
    X(has, KEY_HAS, LIST(TEXT))                                                                              \
    X(profile, KEY_PROFILE, NAME)                                                                            \
    X(capabilities, KEY_CAPABILITIES, LIST(TEXT))                                                            \
    X(watch, KEY_WATCH, BOOL)                                                                                \
    X(keep_events, KEY_KEEP_EVENTS, COUNT)                                                                   \
    X(path, KEY_PATH, TEXT)                                                                                  \
    X(id, KEY_ID, NAME)                                                                                      \
    X(overwrite, KEY_OVERWRITE, BOOL)                                                                        \
    X(format, KEY_FORMAT, NAME)                                                                              \
    X(create, KEY_CREATE, BOOL)                                                                              \
    X(redirected, KEY_REDIRECTED, BOOL)                                                                      \
    X(push, KEY_PUSH, BOOL)                                                                                  \
    X(reenter, KEY_REENTER, BOOL)                                                                            \
    X(data, KEY_DATA, MAP(ANY))                                                                              \
    X(refusals, KEY_REFUSALS, BOOL)                                                                          \
    X(markers, KEY_MARKERS, BOOL)                                                                            \
    X(after_id, KEY_AFTER_ID, COUNT)                                                                         \
    X(after_seq, KEY_AFTER_SEQ, COUNT)                                                                       \
    X(before_seq, KEY_BEFORE_SEQ, COUNT)                                                                     \
    X(search, KEY_SEARCH, NAME)                                                                              \
    X(explain, KEY_EXPLAIN, BOOL)                                                                            \
    X(history, KEY_HISTORY, NAME)                                                                            \
    X(after_name, KEY_AFTER_NAME, NAME)                                                                      \
    X(match, KEY_MATCH, NAME)                                                                                \
    X(where, KEY_WHERE, LIST(PAIR(CHANNEL, TEXT)))                                                           \
    X(changed_after, KEY_CHANGED_AFTER, NAME)                                                                \
    X(to, KEY_TO, TEXT)

#define WIRE_OPTION_ID(word, key, type) OPTION_##word,
enum wire_option { WIRE_OPTIONS(WIRE_OPTION_ID) OPTION_COUNT };

/* By enum wire_option. */
extern const struct wire_key wire_options[OPTION_COUNT];

enum wire_trait {
    WIRE_WRITES = 1, /* a lost reply leaves its outcome unknown */
    WIRE_LONG = 2,   /* it may take far longer than a client's usual timeout */
    WIRE_LARGE = 4,  /* its request may take up to LIMIT_FRAME_CONFIG bytes */
};

#define WIRE_MOST_ARGUMENTS 3

/* A method, or a notification, which has only a name and arguments. */
struct wire_method {
    const char *name;
    unsigned traits;
    struct wire_key arguments[WIRE_MOST_ARGUMENTS + 1];
    uint64_t options; /* a bit for each enum wire_option */
    const struct wire_type *result;
};

/* Both end with a NULL name. */
extern const struct wire_method wire_methods[], wire_notifications[];

/* The row of that name in one of the two tables, or NULL. */
const struct wire_method *wire_find(const struct wire_method *table, slice name);

/* The enum wire_option of that name, or -1 unless the method takes it. */
int wire_find_option(const struct wire_method *method, slice name);

/* Whether there is such a method, and it has the trait. */
bool wire_method_is(slice name, enum wire_trait trait);

static inline size_t wire_argument_count(const struct wire_method *method) {
    size_t count = 0;
    while (method->arguments[count].name) count++;
    return count;
}

static inline bool wire_takes_option(const struct wire_method *method, size_t option) {
    return method->options >> option & 1;
}

#endif
