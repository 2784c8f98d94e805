/* Runs another program and keeps what it prints. Unlike a thread's, its work can be given up on. */
#ifndef INSPECTOR_SUBPROCESS_H
#define INSPECTOR_SUBPROCESS_H

#include "proto/os/handle.h"

struct subprocess {
    const char *const *words; /* ends with NULL; a bare first one is looked for on PATH */
    const char *input;        /* NULL is none */
    unsigned patience_ms;
    os_handle asker; /* if it is open, a socket whose other end must stay */
    bool shows_errors;
};

enum subprocess_end {
    SUBPROCESS_EXITED,
    SUBPROCESS_UNSTARTED,
    SUBPROCESS_BROKEN, /* another killed it, or its output was lost */
    SUBPROCESS_TOO_SLOW,
    SUBPROCESS_ABANDONED,
};

struct subprocess_result {
    enum subprocess_end end;
    int error;      /* libuv's, if it is unstarted */
    int64_t status; /* if it exited */
    char *output;   /* if it exited, for free(); else NULL */
};

/* Returns once the program has ended. */
struct subprocess_result subprocess_run(const struct subprocess *program);

#endif
