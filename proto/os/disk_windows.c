#include "proto/os/disk.h"

#include "proto/os/native_windows.h"

os_error disk_save(os_handle file) {
    return error_of_call(FlushFileBuffers(handle_of(file)));
}

/* The system writes behind by itself, and has no call to hurry that without waiting. */
void disk_start_saving(os_handle file) {
    (void)file;
}

/* Only a handle that may write can be flushed. */
void disk_save_gently(os_handle file, int64_t size) {
    (void)size;
    os_handle writable;
    if (!take_handle(ReOpenFile(handle_of(file), GENERIC_WRITE, SHARE_ALL, 0), &writable))
        disk_save(writable);
    handle_close(&writable);
}

/* file_move has written its change through. */
void disk_save_folder_of(const char *path) {
    (void)path;
}

os_error disk_reserve(os_handle file, int64_t end, int64_t more) {
    FILE_STANDARD_INFO now;
    FILE_ALLOCATION_INFO wanted = {.AllocationSize.QuadPart = end + more};
    if (!GetFileInformationByHandleEx(handle_of(file), FileStandardInfo, &now, sizeof now))
        return (os_error)GetLastError();
    /* To ask for less than the file has would cut it short. */
    if (now.AllocationSize.QuadPart >= end + more || now.EndOfFile.QuadPart >= end + more) return 0;
    return error_of_call(
        SetFileInformationByHandle(handle_of(file), FileAllocationInfo, &wanted, sizeof wanted));
}

int64_t disk_free_bytes(os_handle file) {
    wchar_t path[1024];
    ULARGE_INTEGER free_bytes;
    DWORD units = GetFinalPathNameByHandleW(handle_of(file), path, sizeof path / sizeof *path, 0);
    wchar_t *last = units && units < sizeof path / sizeof *path ? wcsrchr(path, L'\\') : NULL;
    if (!last) return INT64_MAX;
    last[1] = L'\0';
    return GetDiskFreeSpaceExW(path, &free_bytes, NULL, NULL) ? (int64_t)free_bytes.QuadPart : INT64_MAX;
}
