#include "proto/os/file.h"

#include "proto/os/clock.h"
#include "proto/os/native_windows.h"
#include <stdio.h>
#include <stdlib.h>

#define MOST_AT_ONCE ((size_t)1 << 30)
#define UNIQUE_TRIES 100
/* A virus scanner or an indexer may hold a new file for a moment. */
#define MOVE_TRIES 10
#define MOVE_PAUSE_MS 30
/* Some editors keep their file open for writing all day. */
#define SAVE_LASTS_US (2 * SECOND_US)

os_error file_open(const char *path, enum file_access access, os_handle *file) {
    static const DWORD dispositions[] = {[FILE_TO_READ] = OPEN_EXISTING,
                                         [FILE_TO_WRITE] = OPEN_EXISTING,
                                         [FILE_TO_WRITE_OR_MAKE] = OPEN_ALWAYS,
                                         [FILE_TO_MAKE] = CREATE_NEW};
    DWORD rights = access == FILE_TO_READ ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE;
    return open_path(path, rights, SHARE_ALL, dispositions[access], FILE_ATTRIBUTE_NORMAL, file);
}

os_error file_make_unique(char *path, os_handle *file) {
    char *ending = path + strlen(path) - strlen("XXXXXX");
    unsigned number = (unsigned)clock_steady_us() * GetCurrentThreadId();
    os_error error = ERROR_FILE_EXISTS;
    for (unsigned tried = 0; tried < UNIQUE_TRIES && os_error_is(error, OS_EXISTS); tried++) {
        snprintf(ending, sizeof "XXXXXX", "%06x", (number + tried) & 0xffffff);
        error = file_open(path, FILE_TO_MAKE, file);
    }
    return error;
}

static DWORD piece_of(size_t size) {
    return (DWORD)(size < MOST_AT_ONCE ? size : MOST_AT_ONCE);
}

os_error file_read(os_handle file, char *into, size_t size, size_t *count) {
    *count = 0;
    for (DWORD got = 1; got && *count < size; *count += got) {
        os_error error =
            error_of_call(ReadFile(handle_of(file), into + *count, piece_of(size - *count), &got, NULL));
        if (error) return error == ERROR_BROKEN_PIPE ? 0 : error;
    }
    return 0;
}

os_error file_write(os_handle file, slice bytes) {
    for (DWORD put = 0; bytes.len; bytes = slice_from(bytes, put))
        if (!WriteFile(handle_of(file), bytes.ptr, piece_of(bytes.len), &put, NULL))
            return (os_error)GetLastError();
    return 0;
}

os_error file_rewind(os_handle file) {
    return error_of_call(SetFilePointerEx(handle_of(file), (LARGE_INTEGER){.QuadPart = 0}, NULL, FILE_BEGIN));
}

os_error file_remove(const char *path) {
    wchar_t *wide = wide_path_of(path);
    os_error error = error_of_call(wide && DeleteFileW(wide));
    free(wide);
    return error;
}

static os_error move(const char *from, const char *to, DWORD flags) {
    wchar_t *wide_from = wide_path_of(from), *wide_to = wide_from ? wide_path_of(to) : NULL;
    os_error error = error_of_call(wide_to != NULL);
    for (int tried = 1; wide_to; tried++) {
        error = error_of_call(MoveFileExW(wide_from, wide_to, flags | MOVEFILE_WRITE_THROUGH));
        if (tried == MOVE_TRIES || (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION)) break;
        Sleep(MOVE_PAUSE_MS);
    }
    free(wide_to);
    free(wide_from);
    return error;
}

os_error file_move(const char *from, const char *to) {
    return move(from, to, MOVEFILE_REPLACE_EXISTING);
}

os_error file_move_to_new(const char *from, const char *to) {
    return move(from, to, 0);
}

/* Other reparse points, such as the files of a cloud drive, are ordinary files. */
static bool is_link(HANDLE file, DWORD attributes) {
    FILE_ATTRIBUTE_TAG_INFO tag;
    return attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
           IsReparseTagNameSurrogate(tag.ReparseTag);
}

os_error file_look_at_open(os_handle file, struct file_status *status) {
    if (!handle_is_open(file)) return ERROR_INVALID_HANDLE;
    HANDLE native = handle_of(file);
    if (GetFileType(native) != FILE_TYPE_DISK) {
        *status = (struct file_status){.kind = FILE_IS_OTHER, .has_a_name = true};
        return 0;
    }
    BY_HANDLE_FILE_INFORMATION found;
    if (!GetFileInformationByHandle(native, &found)) return (os_error)GetLastError();
    *status = (struct file_status){
        .kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_IS_FOLDER : FILE_IS_REGULAR,
        .identity = {{found.dwVolumeSerialNumber, number_of(found.nFileIndexHigh, found.nFileIndexLow)}},
        .size = (int64_t)number_of(found.nFileSizeHigh, found.nFileSizeLow),
        .write_mark = number_of(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime),
        .has_a_name = found.nNumberOfLinks > 0};
    if (is_link(native, found.dwFileAttributes)) status->kind = FILE_IS_LINK;
    /* On ReFS, as on a Dev Drive, only the long form of the id is unique. */
    FILE_ID_INFO id;
    if (GetFileInformationByHandleEx(native, FileIdInfo, &id, sizeof id))
        memcpy(&status->identity.opaque[1], &id.FileId, sizeof id.FileId);
    return 0;
}

static os_error look(const char *path, DWORD flags, struct file_status *status) {
    os_handle file;
    os_error error = open_to_look(path, flags, &file);
    if (!error) error = file_look_at_open(file, status);
    handle_close(&file);
    return error;
}

os_error file_look(const char *path, struct file_status *status) {
    return look(path, 0, status);
}

/* Windows lets no one remove or replace such a file, so it need not be opened for its identity. Wine and
 * Proton would keep a descriptor for each opening, for as long as the file has a lock. */
os_error file_look_again(const char *path, const struct file_status *known, struct file_status *status) {
    if (known->kind == FILE_IS_ABSENT) return file_look(path, status);
    WIN32_FILE_ATTRIBUTE_DATA found;
    wchar_t *wide = wide_path_of(path);
    if (!wide) return (os_error)GetLastError();
    os_error error = error_of_call(GetFileAttributesExW(wide, GetFileExInfoStandard, &found));
    free(wide);
    if (error) return error;
    if (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) return file_look(path, status);
    *status = *known;
    status->size = (int64_t)number_of(found.nFileSizeHigh, found.nFileSizeLow);
    status->write_mark = number_of(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime);
    return 0;
}

os_error file_look_at_name(const char *path, struct file_status *status) {
    return look(path, FILE_FLAG_OPEN_REPARSE_POINT, status);
}

static OVERLAPPED place_of(int64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

os_error file_lock_byte(os_handle file, int64_t offset) {
    OVERLAPPED place = place_of(offset);
    return error_of_call(
        LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place));
}

void file_unlock_byte(os_handle file, int64_t offset) {
    OVERLAPPED place = place_of(offset);
    UnlockFileEx(handle_of(file), 0, 1, 0, &place);
}

static bool was_just_written(const char *path) {
    struct file_status status = {0};
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    if (file_look(path, &status)) return false;
    int64_t age_us = (int64_t)(number_of(now.dwHighDateTime, now.dwLowDateTime) - status.write_mark) / 10;
    return age_us > -SAVE_LASTS_US && age_us < SAVE_LASTS_US;
}

bool file_has_writer(const char *path) {
    if (!was_just_written(path)) return false;
    os_handle file;
    os_error error =
        open_path(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, OPEN_EXISTING, 0, &file);
    handle_close(&file);
    return error == ERROR_SHARING_VIOLATION;
}
