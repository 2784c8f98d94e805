/* Writes MessagePack into a buffer. Check the buffer's `failed` once at the end. */
#ifndef PROTO_WIRE_PACK_H
#define PROTO_WIRE_PACK_H

#include "proto/base/buffer.h"
#include <msgpack.h>

/* MessagePack's one-byte headers */
#define LONGEST_FIXSTR 31
#define FULL_FIXMAP 0x8f
#define EMPTY_FIXARRAY 0x90

enum message_type { MESSAGE_REQUEST, MESSAGE_REPLY, MESSAGE_NOTIFICATION };

void pack_nil(struct buffer *out);
void pack_bool(struct buffer *out, bool value);
void pack_int(struct buffer *out, int64_t value);
void pack_double(struct buffer *out, double value);
void pack_slice(struct buffer *out, slice text);
void pack_binary(struct buffer *out, slice bytes);
void pack_array(struct buffer *out, size_t count);
void pack_map(struct buffer *out, size_t count);
void pack_object(struct buffer *out, const msgpack_object *object);

/* Nil if the text is empty. */
void pack_optional(struct buffer *out, slice text);

/* As pack_text. Inline, so that a short literal costs one fixed-size copy. */
static inline void pack_literal(struct buffer *out, const char *text) {
    size_t len = strlen(text);
    if (len > LONGEST_FIXSTR) {
        pack_slice(out, (slice){text, len});
    } else if (buffer_reserve(out, len + 1)) {
        out->data[out->len] = (char)(0xa0 | len);
        memcpy(out->data + out->len + 1, text, len); /* NOLINT(bugprone-not-null-terminated-result) */
        out->len += len + 1;
    }
}

static inline void pack_text(struct buffer *out, const char *text) {
    pack_slice(out, slice_of(text));
}

/* An array whose length is not known yet. Call items_next before packing each item. */
struct items {
    struct buffer *out;
    size_t at;
    uint32_t count;
};

struct items items_open(struct buffer *out);
struct buffer *items_next(struct items *items);

/* A map that counts its entries by itself. Its sixteenth key widens the header, so an offset into the map is
 * good only until the next key. */
struct map {
    struct buffer *out;
    size_t at;
};

static inline struct map map_open(struct buffer *out) {
    struct map map = {out, out->len};
    buffer_add_char(out, (char)0x80);
    return map;
}

/* Adds a key, and returns the buffer to pack its value into. */
struct buffer *map_key_slice(struct map map, slice key);

/* The same. Inline, so that a short literal key of a small map costs one fixed-size copy. */
static inline struct buffer *map_key(struct map map, const char *key) {
    size_t len = strlen(key);
    struct buffer *out = map.out;
    if (out->failed) return out;
    if (len > LONGEST_FIXSTR || (unsigned char)out->data[map.at] >= FULL_FIXMAP)
        return map_key_slice(map, (slice){key, len});
    out->data[map.at]++;
    pack_literal(out, key);
    return out;
}

#define map_int(map, key, value) pack_int(map_key(map, key), value)
#define map_size(map, key, value) pack_int(map_key(map, key), (int64_t)(value))
#define map_bool(map, key, value) pack_bool(map_key(map, key), value)
#define map_text(map, key, value) pack_text(map_key(map, key), value)
#define map_slice(map, key, value) pack_slice(map_key(map, key), value)
#define map_optional(map, key, value) pack_optional(map_key(map, key), value)

/* The starts of the messages. What remains to pack is the params, or for a reply the result. */
void pack_request(struct buffer *out, uint32_t id, const char *method);
void pack_reply(struct buffer *out, uint32_t id);
void pack_notification(struct buffer *out, const char *method);

/* A whole reply. */
void pack_error(struct buffer *out, uint32_t id, int number, const char *message);

#endif
