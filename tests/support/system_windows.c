#include "tests/support/system.h"

#include "proto/os/folder.h"
#include "tests/support/wide_windows.h"
#include <tlhelp32.h>

const bool system_is_posix = false;

bool system_make_scratch(struct buffer *path) {
    static unsigned made;
    /* The tests point TEMP elsewhere as they go. */
    static wchar_t temporary[MAX_PATH + 1];
    if (!*temporary && !GetTempPathW(MAX_PATH + 1, temporary)) return false;
    for (;;) {
        buffer_printf(path, "%sgameflow tést-%lu-%u", NARROW(temporary), GetCurrentProcessId(), made++);
        if (CreateDirectoryW(WIDE(buffer_text(path)), NULL)) return true;
        if (GetLastError() != ERROR_ALREADY_EXISTS) return false;
        buffer_clear(path);
    }
}

bool system_enter(const char *folder) {
    return SetCurrentDirectoryW(WIDE(folder));
}

static bool remove_entry(const char *path) {
    return DeleteFileW(WIDE(path)) || RemoveDirectoryW(WIDE(path));
}

bool system_remove_tree(const char *path) {
    struct buffer names = {0}, inner = {0};
    folder_list(path, &names);
    for (size_t at = 0; at < names.len; at += strlen(names.data + at) + 1) {
        buffer_clear(&inner);
        buffer_printf(&inner, "%s\\%s", path, names.data + at);
        system_remove_tree(buffer_text(&inner));
    }
    buffer_free(&names);
    buffer_free(&inner);
    return remove_entry(path);
}

FILE *system_open(const char *path, const char *mode) {
    return _wfopen(WIDE(path), WIDE(mode));
}

void *system_map(const char *path, size_t size) {
    HANDLE file = CreateFileW(WIDE(path), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                              NULL, OPEN_ALWAYS, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) abort();
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READWRITE, 0, (DWORD)size, NULL);
    void *shared = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, size) : NULL;
    if (!shared) abort();
    CloseHandle(mapping);
    CloseHandle(file);
    return shared;
}

void system_unmap(void *memory, size_t size) {
    (void)size;
    UnmapViewOfFile(memory);
}

/* This sets the C runtime's copy and the process's own. */
void system_set_variable(const char *name, const char *value) {
    _wputenv_s(WIDE(name), WIDE(value ? value : ""));
}

/* The default pipe has no folder. It is private to the Wine prefix, and only the pipe test uses it. */
void system_confine_defaults(const char *folder) {
    system_set_variable("LOCALAPPDATA", folder);
}

int system_count_threads(void) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    if (snapshot == INVALID_HANDLE_VALUE) abort();
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    int count = 0;
    for (BOOL found = Thread32First(snapshot, &thread); found; found = Thread32Next(snapshot, &thread))
        if (thread.th32OwnerProcessID == GetCurrentProcessId()) count++;
    CloseHandle(snapshot);
    return count;
}

_Noreturn void system_die(void) {
    TerminateProcess(GetCurrentProcess(), 128 + 9);
    abort();
}
