/* Growable bytes. Zero-initialise one to start. A failed allocation sets `failed` and drops that write, so a
 * caller may write many times and check once. */
#ifndef PROTO_BASE_BUFFER_H
#define PROTO_BASE_BUFFER_H

#include "proto/base/slice.h"
#include <stdarg.h>

/* To MinGW's gcc, plain `printf` means Microsoft's formats, so that build names another. */
#ifndef PRINTF_STYLE
#define PRINTF_STYLE printf
#endif
#define PRINTF_LIKE(text, first) __attribute__((format(PRINTF_STYLE, text, first)))

struct buffer {
    char *data;
    size_t len, capacity;
    bool failed;
};

bool buffer_grow(struct buffer *buffer, size_t more);
void buffer_free(struct buffer *buffer);

/* Makes room for `more` bytes after the end. */
static inline bool buffer_reserve(struct buffer *buffer, size_t more) {
    /* With no memory yet this is false even for 0, so one comparison does. */
    return more < buffer->capacity - buffer->len || buffer_grow(buffer, more);
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t len) {
    if (!len || !buffer_reserve(buffer, len)) return;
    memcpy(buffer->data + buffer->len, bytes, len);
    buffer->len += len;
}

static inline void buffer_add_slice(struct buffer *buffer, slice text) {
    buffer_add(buffer, text.ptr, text.len);
}

static inline void buffer_add_text(struct buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

static inline void buffer_add_char(struct buffer *buffer, char c) {
    buffer_add(buffer, &c, 1);
}

static inline slice buffer_slice(const struct buffer *buffer) {
    return (slice){buffer->data, buffer->len};
}

/* Empties the buffer and forgets a failure; the memory stays. */
static inline void buffer_clear(struct buffer *buffer) {
    buffer->len = 0;
    buffer->failed = false;
}

/* Empties the buffer, and frees it if it has grown past `keep` bytes. */
void buffer_release(struct buffer *buffer, size_t keep);

/* Removes the first `count` bytes. */
void buffer_consume(struct buffer *buffer, size_t count);

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The content as a C string, until the next write. Empty if memory ran out. */
const char *buffer_text(struct buffer *buffer);

/* A buffer may serve as a growable array of one type. */
#define BUFFER_ITEMS(buffer, type) ((type *)(void *)(buffer)->data)
#define BUFFER_COUNT(buffer, type) ((buffer)->len / sizeof(type))

#endif
