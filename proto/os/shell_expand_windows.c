#include "proto/os/shell.h"

#include "proto/os/file.h"
#include "proto/os/folder.h"
#include <windows.h>

static bool is_same_letter(wchar_t a, wchar_t b) {
    return CompareStringOrdinal(&a, 1, &b, 1, TRUE) == CSTR_EQUAL;
}

/* FindFirstFile would match short names too, so that *.gfr found every recording. */
static bool matches_wide(const wchar_t *pattern, const wchar_t *name) {
    const wchar_t *after_star = NULL, *star_end = NULL;
    while (*name) {
        if (*pattern == L'*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == L'?' || is_same_letter(*pattern, *name)) {
            name += *pattern == L'?' && IS_SURROGATE_PAIR(name[0], name[1]) ? 2 : 1;
            pattern++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[wcsspn(pattern, L"*")];
}

static bool matches(slice pattern, const char *name) {
    if (*name == '.' && *pattern.ptr != '.') return false;
    wchar_t wide_pattern[MAX_PATH + 1] = {0}, wide_name[MAX_PATH + 1];
    return MultiByteToWideChar(CP_UTF8, 0, pattern.ptr, (int)pattern.len, wide_pattern, MAX_PATH) &&
           MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, MAX_PATH + 1) &&
           matches_wide(wide_pattern, wide_name);
}

/* `path` holds the part that is settled, and is left so. */
static void expand_rest(struct buffer *paths, struct buffer *path, const char *rest) {
    size_t settled = path->len, start = strcspn(rest, "*?");
    if (!rest[start]) {
        buffer_add_text(path, rest);
        if (file_exists(buffer_text(path))) buffer_add(paths, buffer_text(path), path->len + 1);
        path->len = settled;
        return;
    }
    while (start && !strchr("/\\:", rest[start - 1])) start--;
    slice pattern = {rest + start, strcspn(rest + start, "/\\")};
    buffer_add(path, rest, start);
    struct buffer names = {0};
    os_error error = folder_list(path->len ? buffer_text(path) : ".", &names);
    for (size_t at = 0; !error && at < names.len; at += strlen(names.data + at) + 1) {
        if (!matches(pattern, names.data + at)) continue;
        path->len = settled + start;
        buffer_add_text(path, names.data + at);
        if (path->failed) break;
        expand_rest(paths, path, pattern.ptr + pattern.len);
    }
    if (names.failed || path->failed) paths->failed = true;
    buffer_free(&names);
    path->len = settled;
}

void shell_expand(struct buffer *paths, const char *argument) {
    static const char long_path_mark[] = "\\\\?\\";
    size_t before = paths->len,
           mark = slice_begins(slice_of(argument), long_path_mark) ? strlen(long_path_mark) : 0;
    struct buffer path = {0};
    buffer_add(&path, argument, mark);
    if (strpbrk(argument + mark, "*?")) expand_rest(paths, &path, argument + mark);
    if (path.failed) paths->failed = true;
    buffer_free(&path);
    if (paths->len == before) buffer_add(paths, argument, strlen(argument) + 1);
}
