#include "proto/wire/frame.h"

#include <assert.h>

struct header {
    size_t size;
    bool is_container;
    uint64_t payload;  /* bytes that follow it */
    uint64_t children; /* values that follow it */
};

/* Types 0xc0 to 0xdf: the width of the length field, the fixed payload, and how many values a unit of the
 * length stands for (none: it counts bytes). */
static const struct {
    uint8_t width, fixed, children;
} layouts[32] = {
    {0, 0, 0},  {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {4, 0, 0}, {1, 1, 0},
    {2, 1, 0},  {4, 1, 0}, {0, 4, 0}, {0, 8, 0}, {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},
    {0, 1, 0},  {0, 2, 0}, {0, 4, 0}, {0, 8, 0}, {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0},
    {0, 17, 0}, {1, 0, 0}, {2, 0, 0}, {4, 0, 0}, {2, 0, 1}, {4, 0, 1}, {2, 0, 2}, {4, 0, 2},
};

/* The first byte of a value. A "fix" type has its length or value in that byte. */
enum {
    FIXMAP = 0x80,
    FIXARRAY = 0x90,
    FIXSTR = 0xa0,
    FIRST_LAYOUT = 0xc0,
    NEVER_USED = 0xc1,
    ARRAY_16 = 0xdc,
    ARRAY_32 = 0xdd,
    NEGATIVE_FIXINT = 0xe0,
};

static inline enum frame_status read_layout(slice bytes, unsigned type, struct header *header) {
    if (type == NEVER_USED) return FRAME_INVALID;
    unsigned row = type - FIRST_LAYOUT;
    header->size += layouts[row].width;
    if (bytes.len < header->size) return FRAME_PARTIAL;
    uint64_t length = 0;
    for (size_t i = 1; i < header->size; i++) length = length << 8 | (unsigned char)bytes.ptr[i];
    header->is_container = layouts[row].children > 0;
    if (header->is_container)
        header->children = length * layouts[row].children;
    else
        header->payload = length + layouts[row].fixed;
    return FRAME_COMPLETE;
}

static inline enum frame_status read_header(slice bytes, struct header *header) {
    if (!bytes.len) return FRAME_PARTIAL;
    unsigned type = (unsigned char)bytes.ptr[0];
    *header = (struct header){.size = 1};
    if (type < FIXMAP || type >= NEGATIVE_FIXINT) return FRAME_COMPLETE;
    if (type >= FIRST_LAYOUT) return read_layout(bytes, type, header);
    header->is_container = type < FIXSTR;
    if (type >= FIXSTR)
        header->payload = type - FIXSTR;
    else if (type >= FIXARRAY)
        header->children = type - FIXARRAY;
    else
        header->children = 2 * (uint64_t)(type - FIXMAP);
    return FRAME_COMPLETE;
}

/* The scanner's counts, apart from it, so that they can stay in registers while the bytes are read. */
struct progress {
    uint64_t offset, owed, values, depth;
};

/* A container has ended when no more is owed than before it began. */
static inline void leave_ended(struct progress *at, const size_t *owed_outside) {
    while (at->depth && owed_outside[at->depth - 1] == at->owed) at->depth--;
}

/* Most values are small numbers and short texts in a container, which has counted them against the limit of
 * values already. This stops before any other, and before one that is too large. */
static inline void pass_small_values(struct progress *at, const size_t *owed_outside, slice bytes,
                                     uint64_t most_bytes) {
    uint64_t owed_before = at->owed, owed_at_end = owed_outside[at->depth - 1];
    while (at->owed > owed_at_end && at->offset < bytes.len) {
        unsigned type = (unsigned char)bytes.ptr[at->offset];
        uint64_t payload = 0;
        if (type >= FIXMAP) payload = type - FIXSTR; /* wraps round for a container */
        if (payload >= FIRST_LAYOUT - FIXSTR || at->offset + payload + at->owed > most_bytes) break;
        at->offset += 1 + payload;
        at->owed--;
    }
    at->values += owed_before - at->owed;
}

static inline enum frame_status scan_value(struct progress *at, size_t *owed_outside, slice bytes,
                                           struct frame_limits limits) {
    struct header header;
    if (at->offset >= bytes.len) return FRAME_PARTIAL;
    enum frame_status status = read_header((slice){bytes.ptr + at->offset, bytes.len - at->offset}, &header);
    if (status) return status;
    uint64_t end = at->offset + header.size + header.payload;
    uint64_t owed = at->owed + header.children;
    if (at->depth) owed--; /* this value was one of them */
    /* Each value still owed takes a byte at least. */
    if (end + owed > limits.bytes || at->values + owed >= limits.values) return FRAME_TOO_LARGE;
    if (header.is_container && at->depth == limits.depth) return FRAME_TOO_DEEP;
    at->offset = end;
    at->owed = owed;
    at->values++;
    if (header.children) owed_outside[at->depth++] = (size_t)(owed - header.children);
    if (at->depth) pass_small_values(at, owed_outside, bytes, limits.bytes);
    leave_ended(at, owed_outside);
    return FRAME_COMPLETE;
}

enum frame_status frame_scan(struct frame_scanner *scanner, slice bytes, const struct frame_limits *limits) {
    assert(limits->depth <= FRAME_MAX_DEPTH);
    struct progress at = {scanner->offset, scanner->owed, scanner->values, scanner->depth};
    enum frame_status status = FRAME_COMPLETE;
    while (!status && (!at.offset || at.depth))
        status = scan_value(&at, scanner->owed_outside, bytes, *limits);
    scanner->offset = (size_t)at.offset;
    scanner->owed = (size_t)at.owed;
    scanner->values = (size_t)at.values;
    scanner->depth = (size_t)at.depth;
    if (status) return status;
    return scanner->offset <= bytes.len ? FRAME_COMPLETE : FRAME_PARTIAL;
}

bool frame_enter_array(slice *bytes, size_t *count) {
    struct header header;
    if (read_header(*bytes, &header)) return false;
    unsigned type = (unsigned char)bytes->ptr[0];
    bool is_array = (type >= FIXARRAY && type < FIXSTR) || type == ARRAY_16 || type == ARRAY_32;
    if (!is_array) return false;
    *count = (size_t)header.children;
    *bytes = slice_from(*bytes, header.size);
    return true;
}
