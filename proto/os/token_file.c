#include "proto/os/token_file.h"

#include "proto/base/utf8.h"
#include <errno.h>
#include <stdio.h>

int token_file_read(const char *path, char token[TOKEN_MAX + 1], struct fault *fault) {
    char bytes[4 * TOKEN_MAX];
    FILE *file = fopen(path, "rbe");
    slice text = {bytes, file ? fread(bytes, 1, sizeof bytes, file) : 0};
    int error = !file || ferror(file) ? errno : 0;
    if (file) fclose(file);
    if (error) return FAULT(fault, "Cannot read the token file %s: %s.", path, strerror(error));
    if (text.len >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) text = slice_from(text, 3);
    text = slice_trim(text);
    if (!text.len)
        return FAULT(fault, "The token file %s is empty. Fill it with: head -c 24 /dev/urandom | base64",
                     path);
    if (text.len > TOKEN_MAX)
        return FAULT(fault, "The token in %s is longer than the limit of %d bytes.", path, TOKEN_MAX);
    if (!utf8_is_text(text))
        return FAULT(fault, "The token file %s is not UTF-8 text; it may be UTF-16. Save it as UTF-8.", path);
    utf8_copy(token, TOKEN_MAX + 1, text);
    return 0;
}
