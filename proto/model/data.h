/* What a set carries along: a flat map of texts, numbers and booleans. It is held as one slice of bytes,
 * which only these functions read and write, and which is empty for none. */
#ifndef PROTO_MODEL_DATA_H
#define PROTO_MODEL_DATA_H

#include "proto/base/buffer.h"
#include "proto/base/limits.h"

/* The longest such slice. */
#define DATA_MOST_BYTES (LIMIT_DATA_BYTES + (size_t)LIMIT_DATA_VALUES * 8)

enum datum_type { DATUM_TEXT, DATUM_INT, DATUM_FLOAT, DATUM_BOOL };

/* One entry. When it has been read, its key and text end in NUL. */
struct datum {
    slice key;
    enum datum_type type;
    slice text;
    int64_t whole; /* also 1 or 0, for a boolean */
    double real;
};

/* Adds to the data in the buffer. A whole float of at most 2^53 becomes an integer. Returns NULL, or what is
 * wrong, worded to follow "it". */
const char *data_add(struct buffer *data, const struct datum *datum);

/* Takes the first entry off the data. False at its end. */
bool data_next(slice *rest, struct datum *datum);

/* Finds an entry by its exact key. */
bool data_find(slice data, slice key, struct datum *datum);

size_t data_count(slice data);

/* As a JSON object, in which a float never looks like an integer. */
void data_add_json(struct buffer *out, slice data);

#endif
