/* Programs that a test starts. Each is killed, by its id, when the test ends. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include "tests/support/check.h"
#include <signal.h>
#include <sys/types.h>

/* Windows has no such signal, and process_end takes it there too. */
#ifndef SIGKILL
#define SIGKILL 9
#endif

struct process {
    pid_t id; /* 0 once it has ended */
    int input, output;
    struct buffer said; /* standard output and error together */
    size_t heard;
    struct child *child; /* what else the system needs */
};

/* A shell command, with our programs on PATH. End it with `exec PROGRAM` for signals to reach that.
 * Windows has no shell here: a command is NAME=value words, a program and its words, with single quotes. */
struct process *process_start(const char *command);

/* Waits until it says this, after what was awaited before. Returns all that it has said. */
const char *process_await(struct process *process, const char *words);

/* Sends the signal, if not 0, and waits for the end. Returns the status as a shell gives it.
 * On Windows SIGINT is Ctrl-C, SIGTERM is Ctrl-Break, and SIGKILL is TerminateProcess. */
int process_end(struct process *process, int signal_number);

/* Stops it, and waits until it has. */
void process_freeze(const struct process *process);
void process_thaw(const struct process *process);

/* Does the work in a forked child, which must then exit with 0. */
void process_fork(void (*work)(void *context), void *context);

/* Its highest resident memory so far, in KiB. */
long process_peak_kib(const struct process *process);

/* gameflowd on ./socket and ./db, ready to serve. */
struct process *daemon_start(const char *flags);

/* The same, also on a port of loopback with the tokens "full" and "read", and with its temporary files here.
 * Returns that address. */
const char *daemon_start_on_tcp(struct process **daemon);

/* Runs a shell command, checks its exit status, and returns its output. */
const char *check_run(int status, const char *command, const char *file, int line);
#define run(status, command) check_run(status, command, __FILE__, __LINE__)

/* The first column of a query's first row, from a connection of its own. */
const char *query_file(const char *path, const char *sql);

/* Under a sanitizer, memory figures and caps say nothing of ours. */
#ifdef __SANITIZE_ADDRESS__
#define MEMORY_IS_OURS false
#else
#define MEMORY_IS_OURS true
#endif

#endif
