/* Another program that the CLI starts and waits for. It is told to stop if the CLI dies. */
#ifndef CLI_CHILD_H
#define CLI_CHILD_H

#include "tools/shared/standard_files.h"
#include <uv.h>

struct child {
    uv_loop_t loop;
    uv_process_t process;
    int status;
};

struct child_options {
    const char *program;      /* a bare name is looked for on PATH */
    const char *const *words; /* ends with NULL */
    uv_file output, errors;   /* standard input is always ours */
    bool is_quoted;           /* the words are joined as they are */
    bool spares_its_children; /* they may outlive us, where the system would end them too */
    bool detached;            /* out of reach of the terminal's Ctrl-C */
};

/* 0, or a libuv error. After 0, the child must stay where it is until child_wait. */
int child_start(struct child *child, const struct child_options *options);

/* Returns its status as a shell gives it. */
int child_wait(struct child *child);

/* The status that a shell gives for a death by this signal. */
int child_status_of_signal(int number);

#endif
