#include "proto/os/token_file.h"

#include "proto/base/utf8.h"
#include "proto/os/file.h"
#include "proto/os/user_files.h"

int token_file_read(const char *path, char token[TOKEN_MAX + 1], struct fault *fault) {
    char bytes[4 * TOKEN_MAX];
    slice text = {bytes, 0};
    os_handle file;
    os_error error = file_open(path, FILE_TO_READ, &file);
    if (!error) error = file_read(file, bytes, sizeof bytes, &text.len);
    handle_close(&file);
    if (error) return FAULT(fault, "Cannot read the token file %s: %s.", path, os_error_text(error));
    if (text.len >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) text = slice_from(text, 3);
    text = slice_trim(text);
    if (!text.len)
        return FAULT(fault, "The token file %s is empty. Fill it with: %s", path, user_files_token_command);
    if (text.len > TOKEN_MAX)
        return FAULT(fault, "The token in %s is longer than the limit of %d bytes.", path, TOKEN_MAX);
    if (!utf8_is_text(text))
        return FAULT(fault, "The token file %s is not UTF-8 text; it may be UTF-16. Save it as UTF-8.", path);
    utf8_copy(token, TOKEN_MAX + 1, text);
    return 0;
}
