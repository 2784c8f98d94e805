#include "tools/cli/save_file.h"

#include "proto/base/utf8.h"
#include "proto/os/text.h"
#include "tools/cli/cli.h"
#include <errno.h>
#include <stdio.h>

/* The longest save, as UTF-16 with its mark. */
#define MOST_BYTES (2 * LIMIT_SAVE + 2)
#define DOS_END_OF_FILE '\x1a'

static bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0;
}

const char *save_file_name(const char *path) {
    return is_standard_input(path) ? "Standard input" : path;
}

/* Stops one byte past the limit. */
static slice read_bytes(const char *path) {
    static struct buffer bytes;
    if (!buffer_reserve(&bytes, MOST_BYTES + 1)) must_have(NULL);
    FILE *file = is_standard_input(path) ? stdin : fopen(path, "rb");
    if (!file) fail(STATUS_USAGE, "Cannot read %s: %s.", path, strerror(errno));
    size_t size = fread(bytes.data, 1, MOST_BYTES + 1, file);
    if (ferror(file)) fail(STATUS_USAGE, "Cannot read %s: %s.", path, strerror(errno));
    if (file != stdin) fclose(file);
    return (slice){bytes.data, size};
}

static slice decode(const char *name, slice bytes) {
    static struct buffer converted;
    if (!slice_begins(bytes, "\xff\xfe") && !slice_begins(bytes, "\xfe\xff")) return bytes;
    buffer_clear(&converted);
    bool is_whole = text_add_utf16(&converted, bytes);
    if (converted.failed) must_have(NULL);
    if (!is_whole) fail(STATUS_USAGE, "%s starts as UTF-16, but is damaged or cut short.", name);
    return buffer_slice(&converted);
}

slice save_file_read(const char *path) {
    const char *name = save_file_name(path);
    slice bytes = read_bytes(path);
    if (slice_begins(bytes, "SQLite format 3"))
        fail(STATUS_USAGE,
             "%s is a database or a recording, not a saved game. To put a backup in a database's place, use "
             "'gameflow restore-backup FILE --to DB'. To take a saved game out of it, use 'gameflow save - "
             "--db FILE'.",
             name);
    slice text = bytes.len > MOST_BYTES ? bytes : decode(name, bytes);
    if (text.len > LIMIT_SAVE)
        fail(STATUS_USAGE, "%s is no saved game: it is larger than the limit of 2 MiB.", name);
    /* A game in C may have written the text with its terminator. */
    while (text.len && (!text.ptr[text.len - 1] || text.ptr[text.len - 1] == DOS_END_OF_FILE)) text.len--;
    if (!slice_trim(text).len)
        fail(STATUS_USAGE, "%s is empty. 'gameflow save FILE' writes a saved game.", name);
    if (memchr(text.ptr, 0, text.len))
        fail(STATUS_USAGE,
             "%s has NUL bytes, as UTF-32, UTF-16 without a byte-order mark and binary files do. Save it as "
             "UTF-8.",
             name);
    if (!utf8_is_text(text))
        fail(STATUS_USAGE, "%s is not UTF-8 text; it may be Windows-1252. Save it as UTF-8.", name);
    return text;
}
