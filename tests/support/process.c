#include "tests/support/process.h"

#include "tests/support/child.h"
#include <sqlite3.h>

static void dispose(void *context) {
    struct process *process = context;
    if (process->id) {
        child_signal(process, SIGKILL);
        child_close_input(process);
        child_reap(process);
    }
    buffer_free(&process->said);
}

struct process *process_start(const char *command) {
    struct process *process = scratch_memory(sizeof *process);
    child_start(process, command);
    defer(dispose, process);
    return process;
}

static bool listen_to(struct process *process, int patience_ms) {
    ptrdiff_t count = child_listen(process, patience_ms);
    if (count < 0) STOP("a process went silent after saying:\n%.900s", buffer_text(&process->said));
    return count > 0;
}

const char *process_await(struct process *process, const char *words) {
    const char *found;
    UNTIL((found = strstr(buffer_text(&process->said) + process->heard, words)))
    if (!listen_to(process, 30000))
        STOP("a process ended before it said '%s':\n%.900s", words, buffer_text(&process->said));
    process->heard = (size_t)(found - process->said.data) + strlen(words);
    return buffer_text(&process->said);
}

int process_end(struct process *process, int signal_number) {
    if (!process->id) STOP("the process has ended already");
    if (signal_number) child_signal(process, signal_number);
    child_close_input(process);
    while (listen_to(process, 300000)) continue;
    int status = child_reap(process);
    process->id = 0;
    return status;
}

void process_freeze(const struct process *process) {
    child_set_frozen(process, true);
}

void process_thaw(const struct process *process) {
    child_set_frozen(process, false);
}

void process_fork(void (*work)(void *context), void *context) {
    assert_int_equal(child_fork(work, context), 0);
}

long process_peak_kib(const struct process *process) {
    const char *line = strstr(read_file(text("/proc/%d/status", (int)process->id)).ptr, "VmHWM:");
    if (!line) STOP("the process is gone");
    return strtol(line + strlen("VmHWM:"), NULL, 10);
}

struct process *daemon_start(const char *flags) {
    struct process *daemon = process_start(text("exec gameflowd --socket socket --db db %s", flags));
    process_await(daemon, "ready\n");
    return daemon;
}

const char *daemon_start_on_tcp(struct process **daemon) {
    write_file("full", "full");
    write_file("read", "read");
    *daemon = process_start("TMPDIR=. TMP=. exec gameflowd --socket socket --db db --listen 127.0.0.1:0 "
                            "--token-file full --read-token-file read");
    return split(strstr(process_await(*daemon, "ready\n"), "tcp://"), "\n")[0];
}

const char *check_run(int status, const char *command, const char *file, int line) {
    struct process *process = process_start(command);
    int actual = process_end(process, 0);
    if (actual != status) {
        fprintf(stderr, "%s\nexited %d, not %d:\n%.6000s\n", command, actual, status,
                buffer_text(&process->said));
        _fail(file, line);
    }
    return buffer_text(&process->said);
}

const char *query_file(const char *path, const char *sql) {
    sqlite3 *db;
    sqlite3_stmt *row = NULL;
    sqlite3_open(path, &db);
    sqlite3_busy_timeout(db, 10000);
    int status = sqlite3_prepare_v2(db, sql, -1, &row, NULL) ? SQLITE_ERROR : sqlite3_step(row);
    const char *answer = text("%s", status == SQLITE_ROW    ? (const char *)sqlite3_column_text(row, 0)
                                    : status == SQLITE_DONE ? ""
                                                            : sqlite3_errmsg(db));
    sqlite3_finalize(row);
    sqlite3_close(db);
    return answer;
}
