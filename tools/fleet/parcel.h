/* Names bytes that travel apart from the messages that need them: a configuration, or a content that is too
 * large for its message. */
#ifndef FLEET_PARCEL_H
#define FLEET_PARCEL_H

#include "proto/base/limits.h"
#include "proto/wire/pack.h"
#include "proto/wire/unpack.h"
#include "tools/fleet/trouble.h"

#define PARCEL_MOST_BYTES (32 * MIB)
#define DIGEST_DIGITS 64

struct parcel {
    char digest[DIGEST_DIGITS + 1]; /* SHA-256 */
    size_t size;
};

struct parcel parcel_of(slice bytes);
void parcel_pack(struct buffer *out, const struct parcel *parcel);
bool parcel_unpack(const msgpack_object *object, struct parcel *parcel);

/* Whether the text is just so many lower-case hex digits. */
bool is_hex(slice text, size_t digits);

/* Where a collector gets them. `fetch` adds the bytes and gives 1; or 0 if they are gone, or -1. */
struct parcel_source {
    int (*fetch)(void *context, const struct parcel *parcel, struct buffer *bytes, struct trouble *trouble);
    void *context;
};

/* As `fetch`, but bytes that are not those of the name count as gone. */
int parcel_fetch(const struct parcel_source *source, const struct parcel *parcel, struct buffer *bytes,
                 struct trouble *trouble);

#endif
