#include "proto/os/error.h"

#include "proto/os/native_windows.h"
#include <stdio.h>

/* Each cause has one or two. */
static const DWORD numbers[][2] = {
    [OS_MISSING] = {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND},
    [OS_NOT_A_FOLDER] = {ERROR_DIRECTORY},
    [OS_EXISTS] = {ERROR_FILE_EXISTS, ERROR_ALREADY_EXISTS},
    [OS_LOCKED] = {ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION},
    [OS_DISK_FULL] = {ERROR_DISK_FULL, ERROR_HANDLE_DISK_FULL},
    [OS_NO_MEMORY] = {ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY},
};

os_error os_error_of(enum os_cause cause) {
    return (os_error)numbers[cause][0];
}

bool os_error_is(os_error error, enum os_cause cause) {
    return error && ((DWORD)error == numbers[cause][0] || (DWORD)error == numbers[cause][1]);
}

const char *os_error_text(os_error error) {
    static _Thread_local char text[512];
    wchar_t wide[160];
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD units = FormatMessageW(flags, NULL, (DWORD)error, 0, wide, sizeof wide / sizeof *wide, NULL);
    while (units && wcschr(L". \r\n", wide[units - 1])) units--;
    int len = WideCharToMultiByte(CP_UTF8, 0, wide, (int)units, text, sizeof text - 1, NULL, NULL);
    text[len] = '\0';
    if (!len) snprintf(text, sizeof text, "Windows error %d", error);
    return text;
}
