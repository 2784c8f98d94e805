#include "proto/os/thread.h"

#include "proto/base/limits.h"
#include "proto/os/native_windows.h"
#include <stdlib.h>

struct thread {
    os_handle handle;
    void (*run)(void *context);
    void *context;
};

static DWORD WINAPI enter(void *given) {
    const struct thread *thread = given;
    /* A thread that is woken would otherwise outrank the one that woke it. */
    SetThreadPriorityBoost(GetCurrentThread(), TRUE);
    thread->run(thread->context);
    return 0;
}

os_error thread_start(const char *name, void (*run)(void *context), void *context, struct thread **result) {
    (void)name;
    struct thread *thread = malloc(sizeof *thread);
    *result = NULL;
    if (!thread) return ERROR_NOT_ENOUGH_MEMORY;
    *thread = (struct thread){.run = run, .context = context};
    /* The default is whatever the game's program was linked with. */
    HANDLE made = CreateThread(NULL, 8 * MIB, enter, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    os_error error = take_handle(made, &thread->handle);
    if (error)
        free(thread);
    else
        *result = thread;
    return error;
}

void thread_join(struct thread *thread) {
    WaitForSingleObject(handle_of(thread->handle), INFINITE);
    handle_close(&thread->handle);
    free(thread);
}
