#include "server/config/text/decode.h"

#include "proto/base/utf8.h"
#include "proto/os/text.h"
#include "server/config/text/lines.h"

#define BOM "\xef\xbb\xbf"

/* What does not convert becomes an invalid byte, so that it is reported with its line like any other. */
static void add_utf16(struct buffer *text, slice bytes) {
    if (!text_add_utf16(text, bytes)) buffer_add_char(text, (char)0xff);
}

static bool has_byte(const struct buffer *text, char byte) {
    return text->len && memchr(text->data, byte, text->len);
}

static void tidy_lines(struct buffer *text) {
    if (!has_byte(text, '\r') && !has_byte(text, BOM[0])) return;
    size_t kept = 0;
    for (size_t i = 0; i < text->len; i++) {
        /* Files that were joined with `cat` have a mark at the start of each part. */
        if ((!kept || text->data[kept - 1] == '\n') && slice_begins(slice_from(buffer_slice(text), i), BOM))
            i += 2;
        else if (text->data[i] != '\r')
            text->data[kept++] = text->data[i];
        else if (i + 1 == text->len || text->data[i + 1] != '\n')
            text->data[kept++] = '\n';
    }
    text->len = kept;
}

bool config_decode(const struct config_file *file, struct buffer *text, struct diagnostics *diagnostics) {
    buffer_clear(text);
    bool is_utf16 = slice_begins(file->text, "\xff\xfe") || slice_begins(file->text, "\xfe\xff");
    if (is_utf16)
        add_utf16(text, file->text);
    else
        buffer_add_slice(text, file->text);
    tidy_lines(text);
    if (text->len && text->data[text->len - 1] == '\x1a') text->len--; /* DOS's end-of-file mark */
    slice all = buffer_slice(text);
    /* Of an .ini file only the tags are read, so its comments may be in any code page. */
    bool only_tags_count = config_file_format(file->name) == FORMAT_UNREAL && !is_utf16;
    size_t valid = only_tags_count ? all.len : utf8_valid_length(all);
    const char *nul = valid ? memchr(all.ptr, 0, valid) : NULL, *problem = NULL;
    if (text->failed)
        problem = "out of memory.";
    else if (nul)
        problem = "the file has NUL bytes, as UTF-32, UTF-16 without a byte-order mark and damaged files do. "
                  "Save it as UTF-8.";
    else if (valid < all.len)
        problem = "this is not UTF-8 text; it may be Windows-1252. Save it as UTF-8.";
    else if (!slice_trim(all).len)
        problem = "the file is empty, perhaps half-saved. Save it again, delete it, or put a comment in it.";
    if (!problem) return true;
    size_t at = 0;
    if (nul)
        at = (size_t)(nul - all.ptr);
    else if (valid < all.len)
        at = valid;
    diagnose_error(diagnostics, lines_origin_at(file->name.ptr, all, at), "%s", problem);
    return false;
}
