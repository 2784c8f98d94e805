#include "proto/base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

bool buffer_grow(struct buffer *buffer, size_t more) {
    if (buffer->data && more <= buffer->capacity - buffer->len) return true;
    char *data = NULL;
    size_t capacity = buffer->capacity ? buffer->capacity : 128;
    if (more < SIZE_MAX / 4 - buffer->len) {
        while (capacity < buffer->len + more) capacity *= 2;
        data = realloc(buffer->data, capacity);
    }
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_release(struct buffer *buffer, size_t keep) {
    if (buffer->capacity > keep) buffer_free(buffer);
    buffer_clear(buffer);
}

void buffer_consume(struct buffer *buffer, size_t count) {
    buffer->len -= count;
    if (count && buffer->len) memmove(buffer->data, buffer->data + count, buffer->len);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length > 0 && buffer_reserve(buffer, (size_t)length + 1)) {
        vsnprintf(buffer->data + buffer->len, (size_t)length + 1, format, again);
        buffer->len += (size_t)length;
    }
    va_end(again);
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(struct buffer *buffer) {
    if (!buffer_reserve(buffer, 1)) return "";
    buffer->data[buffer->len] = '\0';
    return buffer->data;
}
