#include "proto/os/folder.h"

#include "proto/os/file.h"
#include "proto/os/owner_windows.h"
#include "proto/os/path.h"
#include <stdlib.h>

/* As the system gives them, each with its NUL. */
static os_error list_unsorted(const char *path, struct buffer *names, size_t *count) {
    struct buffer pattern = {0};
    buffer_printf(&pattern, "%s\\*", path);
    wchar_t *wide = wide_path_of(buffer_text(&pattern));
    WIN32_FIND_DATAW entry;
    HANDLE listing = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    os_error error = error_of_call(listing != INVALID_HANDLE_VALUE);
    free(wide);
    buffer_free(&pattern);
    if (error) return error == ERROR_FILE_NOT_FOUND ? 0 : error; /* an empty drive lacks even "." */
    for (; !error; error = error_of_call(FindNextFileW(listing, &entry))) {
        if (wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0) continue;
        wide_add_utf8(names, entry.cFileName);
        buffer_add_char(names, '\0');
        ++*count;
    }
    FindClose(listing);
    return error == ERROR_NO_MORE_FILES ? 0 : error;
}

static int by_bytes(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

os_error folder_list(const char *path, struct buffer *names) {
    struct buffer unsorted = {0};
    size_t count = 0;
    os_error error = list_unsorted(path, &unsorted, &count);
    const char **each = calloc(count + 1, sizeof *each);
    if (!each || unsorted.failed) error = ERROR_NOT_ENOUGH_MEMORY;
    if (!error) {
        for (size_t i = 0, at = 0; i < count; at += strlen(each[i++]) + 1) each[i] = unsorted.data + at;
        qsort(each, count, sizeof *each, by_bytes);
        for (size_t i = 0; i < count; i++) buffer_add(names, each[i], strlen(each[i]) + 1);
    }
    free(each);
    buffer_free(&unsorted);
    return names->failed ? ERROR_NOT_ENOUGH_MEMORY : error;
}

static os_error make_folder(const char *path, enum folder_privacy privacy) {
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    os_error error = privacy == FOLDER_FOR_OWNER ? owner_only(true, &security) : 0;
    wchar_t *wide = error ? NULL : wide_path_of(path);
    if (!error) error = error_of_call(wide && CreateDirectoryW(wide, &security));
    free(wide);
    LocalFree(security.lpSecurityDescriptor);
    return os_error_is(error, OS_EXISTS) ? 0 : error;
}

/* From the end, as the beginning may be a drive or a server's name, which are no folders to make. */
int folder_make_parents(const char *path, enum folder_privacy privacy, struct fault *fault) {
    size_t len = (size_t)(path_last_part(path) - path);
    while (len && (path[len - 1] == '\\' || path[len - 1] == '/')) len--;
    if (!len || path[len - 1] == ':') return 0;
    struct buffer folder = {0};
    buffer_add(&folder, path, len);
    const char *parent = buffer_text(&folder);
    int status = folder.failed ? FAULT(fault, "Out of memory.") : 0;
    if (!status && !file_exists(parent)) {
        status = folder_make_parents(parent, privacy, fault);
        os_error error = status ? 0 : make_folder(parent, privacy);
        if (error) status = FAULT(fault, "Cannot make the folder %s: %s.", parent, os_error_text(error));
    }
    buffer_free(&folder);
    return status;
}
