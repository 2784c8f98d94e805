/* The part of process.h that each system does in its own way. Only process.c calls it. */
#ifndef TESTS_CHILD_H
#define TESTS_CHILD_H

#include "tests/support/process.h"

void child_start(struct process *process, const char *command);

/* Adds to `said`. Returns how many bytes came, 0 at the end, or -1 if it stayed silent for so long. */
ptrdiff_t child_listen(struct process *process, int patience_ms);

void child_signal(const struct process *process, int signal_number);
void child_close_input(struct process *process);

/* Waits for its end, and lets go of it. Returns the status as a shell gives it. */
int child_reap(struct process *process);

void child_set_frozen(const struct process *process, bool frozen);

int child_fork(void (*work)(void *context), void *context);

#endif
