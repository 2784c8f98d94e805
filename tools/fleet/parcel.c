#include "tools/fleet/parcel.h"

#include <openssl/sha.h>
#include <stdio.h>

struct parcel parcel_of(slice bytes) {
    struct parcel parcel = {.size = bytes.len};
    unsigned char hash[SHA256_DIGEST_LENGTH];
    must_exist(SHA256((const unsigned char *)bytes.ptr, bytes.len, hash));
    for (size_t i = 0; i < sizeof hash; i++) snprintf(parcel.digest + 2 * i, 3, "%02x", hash[i]);
    return parcel;
}

void parcel_pack(struct buffer *out, const struct parcel *parcel) {
    pack_array(out, 2);
    pack_text(out, parcel->digest);
    pack_int(out, (int64_t)parcel->size);
}

bool is_hex(slice text, size_t digits) {
    for (size_t i = 0; i < text.len; i++)
        if (!text.ptr[i] || !strchr("0123456789abcdef", text.ptr[i])) return false;
    return text.len == digits;
}

bool parcel_unpack(const msgpack_object *object, struct parcel *parcel) {
    slice digest = object_text(object_at(object, 0));
    int64_t size = object_int(object_at(object, 1));
    if (!is_hex(digest, DIGEST_DIGITS) || size < 1 || size > (int64_t)PARCEL_MOST_BYTES) return false;
    *parcel = (struct parcel){.size = (size_t)size};
    memcpy(parcel->digest, digest.ptr, DIGEST_DIGITS);
    return true;
}

int parcel_fetch(const struct parcel_source *source, const struct parcel *parcel, struct buffer *bytes,
                 struct trouble *trouble) {
    buffer_clear(bytes);
    int found = source->fetch(source->context, parcel, bytes, trouble);
    if (found <= 0) return found;
    return strcmp(parcel_of(must_hold(bytes)).digest, parcel->digest) == 0;
}
