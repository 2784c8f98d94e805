#include "proto/os/path.h"

#include "proto/os/native_windows.h"
#include "proto/os/self.h"
#include <stdlib.h>

static bool is_separator(char c) {
    return c == '\\' || c == '/';
}

static bool has_drive(slice path) {
    return path.len >= 2 && path.ptr[1] == ':' && ascii_lower(path.ptr[0]) >= 'a' &&
           ascii_lower(path.ptr[0]) <= 'z';
}

/* "\rules" depends on the current drive, and "C:rules" on that drive's current folder. */
bool path_is_absolute(slice path) {
    if (has_drive(path)) return path.len > 2 && is_separator(path.ptr[2]);
    return path.len > 1 && is_separator(path.ptr[0]) && is_separator(path.ptr[1]);
}

/* "NUL.yaml" is the device too. */
static bool is_device(slice part) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$", NULL};
    static const char *const ports[] = {"com", "lpt", NULL};
    const char *dot = memchr(part.ptr, '.', part.len);
    slice stem = slice_trim((slice){part.ptr, dot ? (size_t)(dot - part.ptr) : part.len});
    if (stem.len == 4 && stem.ptr[3] >= '0' && stem.ptr[3] <= '9')
        return slice_index_fold(ports, (slice){stem.ptr, 3}) >= 0;
    return slice_index_fold(devices, stem) >= 0;
}

/* The system drops the dots and spaces that a part ends in, which makes ".. " the folder above. */
bool path_is_portable(slice path) {
    for (size_t start = 0, end = 0; start <= path.len; start = ++end) {
        for (; end < path.len && path.ptr[end] != '/'; end++)
            if ((unsigned char)path.ptr[end] < ' ' || strchr("\\:*?\"<>|", path.ptr[end])) return false;
        if (end == start || strchr(". ", path.ptr[end - 1])) return false;
        if (is_device((slice){path.ptr + start, end - start})) return false;
    }
    return true;
}

const char *path_last_part(const char *path) {
    const char *last = has_drive(slice_of(path)) ? path + 2 : path;
    for (const char *at = last; *at; at++)
        if (is_separator(*at)) last = at + 1;
    return last;
}

/* Without the prefix that lifts the limit on its length. */
static void add_plain(struct buffer *out, const wchar_t *full) {
    if (wcsncmp(full, L"\\\\?\\UNC\\", 8) == 0) {
        buffer_add_char(out, '\\');
        full += 7;
    } else if (wcsncmp(full, L"\\\\?\\", 4) == 0 && full[4] && full[5] == L':') {
        full += 4;
    }
    wide_add_utf8(out, full);
}

os_error path_add_absolute(struct buffer *out, const char *path) {
    wchar_t *full = wide_path_of(path);
    if (!full) return (os_error)GetLastError();
    add_plain(out, full);
    free(full);
    return 0;
}

void path_add_anchored(struct buffer *out, const char *path) {
    if (path_add_absolute(out, path)) buffer_add_text(out, path);
}

void path_add_resolved(struct buffer *out, const char *path) {
    os_handle file;
    DWORD units = open_to_look(path, 0, &file) ? 0 : GetFinalPathNameByHandleW(handle_of(file), NULL, 0, 0);
    wchar_t *final = units ? calloc(units + 1, sizeof *final) : NULL;
    if (final && GetFinalPathNameByHandleW(handle_of(file), final, units + 1, 0) <= units && *final)
        add_plain(out, final);
    else if (handle_is_open(file))
        path_add_anchored(out, path);
    else
        buffer_add_text(out, path);
    free(final);
    handle_close(&file);
}

const char *path_of_temporary_folder(void) {
    const char *chosen = self_variable("TMP");
    if (!chosen) chosen = self_variable("TEMP");
    return chosen ? chosen : ".";
}
