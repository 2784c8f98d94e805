#include "tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sqlite3.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void dispose(void *context) {
    struct process *process = context;
    if (process->id) {
        kill(process->id, SIGKILL);
        waitpid(process->id, NULL, 0);
        close(process->input);
        close(process->output);
    }
    buffer_free(&process->said);
}

struct process *process_start(const char *command) {
    struct process *process = scratch_memory(sizeof *process);
    const char *path = text("%s:%s:%s", build_path("bin"), build_path("tests"), getenv("PATH"));
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC) || (process->id = fork()) < 0) abort();
    if (!process->id) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        setenv("PATH", path, 1);
        /* A sanitizer's usual status, 1, would pass for a refusal. */
        setenv("ASAN_OPTIONS", "exitcode=99", 1);
        setenv("UBSAN_OPTIONS", "exitcode=99", 1);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    close(input[0]);
    close(output[1]);
    process->input = input[1];
    process->output = output[0];
    defer(dispose, process);
    return process;
}

static bool listen_to(struct process *process, int patience_ms) {
    char block[65536];
    if (poll(&(struct pollfd){process->output, POLLIN, 0}, 1, patience_ms) != 1)
        STOP("a process went silent after saying:\n%.900s", buffer_text(&process->said));
    ssize_t count = read(process->output, block, sizeof block);
    buffer_add(&process->said, block, count > 0 ? (size_t)count : 0);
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
    int status = 0;
    if (!process->id) STOP("the process has ended already");
    if (signal_number) kill(process->id, signal_number);
    close(process->input);
    while (listen_to(process, 300000)) continue;
    close(process->output);
    waitpid(process->id, &status, 0);
    process->id = 0;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void process_freeze(const struct process *process) {
    kill(process->id, SIGSTOP);
    assert_int_equal(waitpid(process->id, NULL, WUNTRACED), process->id);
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
    *daemon = process_start("TMPDIR=. exec gameflowd --socket socket --db db --listen 127.0.0.1:0 "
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
