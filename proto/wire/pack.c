#include "proto/wire/pack.h"

static inline int write_bytes(void *out, const char *bytes, size_t len) {
    buffer_add(out, bytes, len);
    return 0;
}

#define PACKER(out) (&(msgpack_packer){out, write_bytes})

void pack_nil(struct buffer *out) {
    msgpack_pack_nil(PACKER(out));
}

void pack_bool(struct buffer *out, bool value) {
    if (value)
        msgpack_pack_true(PACKER(out));
    else
        msgpack_pack_false(PACKER(out));
}

void pack_int(struct buffer *out, int64_t value) {
    msgpack_pack_int64(PACKER(out), value);
}

void pack_double(struct buffer *out, double value) {
    msgpack_pack_double(PACKER(out), value);
}

void pack_slice(struct buffer *out, slice text) {
    msgpack_pack_str(PACKER(out), text.len);
    buffer_add_slice(out, text);
}

void pack_binary(struct buffer *out, slice bytes) {
    msgpack_pack_bin(PACKER(out), bytes.len);
    buffer_add_slice(out, bytes);
}

void pack_array(struct buffer *out, size_t count) {
    msgpack_pack_array(PACKER(out), count);
}

void pack_map(struct buffer *out, size_t count) {
    msgpack_pack_map(PACKER(out), count);
}

void pack_object(struct buffer *out, const msgpack_object *object) {
    msgpack_pack_object(PACKER(out), *object);
}

void pack_optional(struct buffer *out, slice text) {
    if (text.len)
        pack_slice(out, text);
    else
        pack_nil(out);
}

struct items items_open(struct buffer *out) {
    struct items items = {out, out->len, 0};
    buffer_add(out, "\xdd\0\0\0\0", 5);
    return items;
}

struct buffer *items_next(struct items *items) {
    items->count++;
    if (items->out->failed) return items->out;
    for (size_t i = 0; i < 4; i++) items->out->data[items->at + 4 - i] = (char)(items->count >> (8 * i));
    return items->out;
}

/* From a full fixmap to a map 32 with the same entries. */
static void widen(struct map map) {
    static const unsigned char header[] = {0xdf, 0, 0, 0, 15};
    struct buffer *out = map.out;
    if (!buffer_reserve(out, sizeof header - 1)) return;
    memmove(out->data + map.at + sizeof header, out->data + map.at + 1, out->len - map.at - 1);
    memcpy(out->data + map.at, header, sizeof header);
    out->len += sizeof header - 1;
}

/* A map 32 has a big-endian count in the four bytes after its first. */
static void count_one_more(unsigned char *header) {
    for (size_t digit = 4; digit > 0; digit--) {
        header[digit]++;
        if (header[digit]) return;
    }
}

struct buffer *map_key_slice(struct map map, slice key) {
    struct buffer *out = map.out;
    if (!out->failed && (unsigned char)out->data[map.at] == FULL_FIXMAP) widen(map);
    if (out->failed) return out;
    unsigned char *header = (unsigned char *)out->data + map.at;
    if (*header < FULL_FIXMAP)
        ++*header;
    else
        count_one_more(header);
    pack_slice(out, key);
    return out;
}

void pack_request(struct buffer *out, uint32_t id, const char *method) {
    pack_array(out, 4);
    pack_int(out, MESSAGE_REQUEST);
    pack_int(out, id);
    pack_text(out, method);
}

static void begin_reply(struct buffer *out, uint32_t id) {
    static const unsigned char start[] = {EMPTY_FIXARRAY + 4, MESSAGE_REPLY};
    buffer_add(out, start, sizeof start);
    pack_int(out, id);
}

void pack_reply(struct buffer *out, uint32_t id) {
    begin_reply(out, id);
    pack_nil(out);
}

void pack_notification(struct buffer *out, const char *method) {
    pack_array(out, 3);
    pack_int(out, MESSAGE_NOTIFICATION);
    pack_text(out, method);
}

void pack_error(struct buffer *out, uint32_t id, int number, const char *message) {
    begin_reply(out, id);
    pack_array(out, 2);
    pack_int(out, number);
    pack_text(out, message);
    pack_nil(out);
}
