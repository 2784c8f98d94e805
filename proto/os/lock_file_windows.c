#include "proto/os/lock_file.h"

#include "proto/os/native_windows.h"

/* The system may take a moment to close the files of a process that was killed, and to remove this one. */
#define TRIES 10
#define PAUSE_MS 30

int lock_file_take_at(struct lock_file *lock, const char *place, const char *guarded, const char *what,
                      struct fault *fault) {
    buffer_printf(&lock->path, "%s.lock", place);
    os_error error = ERROR_NOT_ENOUGH_MEMORY;
    for (int tried = 1; !lock->path.failed; tried++) {
        error = open_path(buffer_text(&lock->path), GENERIC_READ | GENERIC_WRITE, 0, OPEN_ALWAYS,
                          FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, &lock->file);
        if (!error) return 0;
        if (tried == TRIES || (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED)) break;
        Sleep(PAUSE_MS);
    }
    buffer_free(&lock->path);
    return lock_file_explain(error, guarded, what, fault);
}

/* With no fork, no other process can have inherited it. */
bool lock_file_is_ours(struct lock_file *lock) {
    (void)lock;
    return true;
}

void lock_file_release(struct lock_file *lock) {
    handle_close(&lock->file);
    buffer_free(&lock->path);
}
