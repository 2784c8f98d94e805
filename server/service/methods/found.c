#include "server/service/methods/found.h"

#include "proto/base/limits.h"
#include "proto/wire/pack.h"

/* For the rest of the reply. */
#define ENVELOPE_BYTES 256

size_t found_count(const struct found *found) {
    return BUFFER_COUNT(&found->ends, size_t);
}

static size_t start_of(const struct found *found, size_t place) {
    return place ? BUFFER_ITEMS(&found->ends, size_t)[place - 1] : 0;
}

bool found_keep(struct found *found) {
    size_t count = found_count(found), end = found->packed.len;
    found->more = count == found->limit || end + found->reserved > LIMIT_PAGE_BYTES - ENVELOPE_BYTES;
    if (found->more)
        found->packed.len = start_of(found, count);
    else
        buffer_add(&found->ends, &end, sizeof end);
    return !found->more;
}

size_t found_place(const struct found *found, size_t index) {
    return found->backwards ? found_count(found) - 1 - index : index;
}

slice found_item(const struct found *found, size_t index) {
    size_t place = found_place(found, index);
    return slice_from((slice){found->packed.data, start_of(found, place + 1)}, start_of(found, place));
}

void found_pack(const struct found *found, struct buffer *out) {
    size_t count = found_count(found);
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) buffer_add_slice(out, found_item(found, i));
    out->failed |= found->packed.failed || found->ends.failed;
}

void found_free(struct found *found) {
    buffer_free(&found->packed);
    buffer_free(&found->ends);
}
