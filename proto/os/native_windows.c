#include "proto/os/native_windows.h"

#include <stdlib.h>

/* From here on, a folder's path leaves no room for a short name within MAX_PATH. */
#define LONG_PATH 248

enum wait_result wait_for_handles(const HANDLE *handles, DWORD count, int timeout_ms) {
    DWORD woke = WaitForMultipleObjects(count, handles, FALSE, timeout_ms < 0 ? INFINITE : (DWORD)timeout_ms);
    if (woke == WAIT_FAILED) return WAIT_INTERRUPTED;
    return woke == WAIT_TIMEOUT ? WAIT_TIMED_OUT : WAIT_READY;
}

static wchar_t *allocate(size_t units) {
    wchar_t *text = calloc(units, sizeof *text);
    if (!text) SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return text;
}

wchar_t *wide_of(const char *text) {
    int units = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = units ? allocate((size_t)units) : NULL;
    if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, units);
    return wide;
}

static wchar_t *make_full(const wchar_t *path) {
    DWORD units = GetFullPathNameW(path, 0, NULL, NULL);
    wchar_t *full = units ? allocate(units) : NULL;
    if (!full || GetFullPathNameW(path, units, full, NULL) < units) return full;
    /* Another thread has changed the working directory. */
    free(full);
    return make_full(path);
}

static wchar_t *lift_limit(const wchar_t *full) {
    bool is_share = full[0] == L'\\';
    const wchar_t *prefix = is_share ? L"\\\\?\\UNC" : L"\\\\?\\", *rest = is_share ? full + 1 : full;
    wchar_t *lifted = allocate(wcslen(prefix) + wcslen(rest) + 1);
    if (!lifted) return NULL;
    wcscpy(lifted, prefix);
    wcscat(lifted, rest);
    return lifted;
}

wchar_t *wide_path_of(const char *path) {
    if (!*path) {
        SetLastError(ERROR_FILE_NOT_FOUND);
        return NULL;
    }
    wchar_t *given = wide_of(path), *full = given ? make_full(given) : NULL;
    free(given);
    if (!full || wcslen(full) < LONG_PATH) return full;
    if (wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0) return full;
    wchar_t *lifted = lift_limit(full);
    free(full);
    return lifted;
}

os_error open_path(const char *path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags,
                   os_handle *handle) {
    wchar_t *wide = wide_path_of(path);
    HANDLE opened = wide ? CreateFileW(wide, access, sharing, NULL, disposition, flags, NULL) : NULL;
    os_error error = take_handle(opened, handle);
    free(wide);
    return error;
}

void wide_add_utf8(struct buffer *out, const wchar_t *text) {
    int bytes = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    if (!bytes || !buffer_reserve(out, (size_t)bytes)) return;
    WideCharToMultiByte(CP_UTF8, 0, text, -1, out->data + out->len, bytes, NULL, NULL);
    out->len += (size_t)bytes - 1;
}
