#include "proto/os/pipe_name_windows.h"

#include <stdio.h>
#include <stdlib.h>

#define PIPES L"\\\\.\\pipe\\"

/* FNV-1a, of the text in capitals. */
static uint64_t hash_of(const wchar_t *text) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *text; text++) {
        wchar_t capital = *text;
        LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, text, 1, &capital, 1);
        hash = (hash ^ capital) * 0x100000001b3U;
    }
    return hash;
}

int pipe_name_find(const struct address *address, struct pipe_name *name, struct fault *fault) {
    wchar_t *full = wide_path_of(address->path);
    if (!full)
        return FAULT(fault, "Cannot use the address %s: %s.", address->path,
                     os_error_text((os_error)GetLastError()));
    *name =
        (struct pipe_name){.hash = hash_of(full), .is_a_file = _wcsnicmp(full, PIPES, wcslen(PIPES)) != 0};
    if (name->is_a_file) {
        char text[64];
        snprintf(text, sizeof text, "\\\\.\\pipe\\gameflow-%016llx", (unsigned long long)name->hash);
        MultiByteToWideChar(CP_UTF8, 0, text, -1, name->text, ADDRESS_PATH_MAX);
    } else {
        wcsncpy(name->text, full, ADDRESS_PATH_MAX);
    }
    free(full);
    return 0;
}
