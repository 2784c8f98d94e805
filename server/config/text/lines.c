#include "server/config/text/lines.h"

slice lines_next(slice *text) {
    slice line = *text;
    if (!line.len) return line;
    const char *end = memchr(line.ptr, '\n', line.len);
    if (!end) {
        *text = slice_from(line, line.len);
        return line;
    }
    line.len = (size_t)(end - line.ptr);
    *text = slice_from(*text, line.len + 1);
    return line;
}

struct origin lines_origin_at(const char *file, slice text, size_t offset) {
    struct origin origin = {file, 1, 1};
    for (size_t i = 0; i < offset && i < text.len; i++) {
        bool starts_character = ((unsigned char)text.ptr[i] & 0xc0) != 0x80;
        if (text.ptr[i] == '\n')
            origin = (struct origin){file, origin.line + 1, 1};
        else if (starts_character)
            origin.column++;
    }
    return origin;
}
