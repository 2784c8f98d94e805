/* Win32's own types, for files of that platform alone. */
#ifndef PROTO_OS_NATIVE_WINDOWS_H
#define PROTO_OS_NATIVE_WINDOWS_H

#include "proto/base/buffer.h"
#include "proto/os/error.h"
#include "proto/os/handle.h"
#include "proto/os/wait.h"
#include <winsock2.h>
/* It must come second. */
#include <windows.h>

static inline HANDLE handle_of(os_handle handle) {
    return (HANDLE)handle_to_native(handle); // NOLINT(performance-no-int-to-ptr): a HANDLE is a number
}

/* For a call that gives FALSE and sets the last error when it fails. */
static inline os_error error_of_call(BOOL succeeded) {
    return succeeded ? 0 : (os_error)GetLastError();
}

/* The same for one that gives a handle, or else NULL or INVALID_HANDLE_VALUE. */
static inline os_error take_handle(HANDLE native, os_handle *handle) {
    *handle = native ? handle_from_native((intptr_t)native) : (os_handle){0};
    return error_of_call(handle_is_open(*handle));
}

static inline uint64_t number_of(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

/* A negative timeout has no limit. */
enum wait_result wait_for_handles(const HANDLE *handles, DWORD count, int timeout_ms);

/* UTF-16 for the caller to free. NULL, with the last error set, if it is not UTF-8 or memory ran out. */
wchar_t *wide_of(const char *text);

/* The same for a path: made absolute, and if it is long, in the form that lifts the limit on its length. */
wchar_t *wide_path_of(const char *path);

/* CreateFileW for a UTF-8 path. On failure the handle is closed. */
os_error open_path(const char *path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags,
                   os_handle *handle);

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* A file or a folder, with no access to its content, which gets in no one's way. */
static inline os_error open_to_look(const char *path, DWORD flags, os_handle *handle) {
    return open_path(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags,
                     handle);
}

void wide_add_utf8(struct buffer *out, const wchar_t *text);

#endif
