#include "tests/support/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void child_start(struct process *process, const char *command) {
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
}

ptrdiff_t child_listen(struct process *process, int patience_ms) {
    char block[65536];
    if (poll(&(struct pollfd){process->output, POLLIN, 0}, 1, patience_ms) != 1) return -1;
    ssize_t count = read(process->output, block, sizeof block);
    if (count <= 0) return 0;
    buffer_add(&process->said, block, (size_t)count);
    return count;
}

void child_signal(const struct process *process, int signal_number) {
    kill(process->id, signal_number);
}

void child_close_input(struct process *process) {
    if (process->input >= 0) close(process->input);
    process->input = -1;
}

int child_reap(struct process *process) {
    int status = 0;
    close(process->output);
    waitpid(process->id, &status, 0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void child_set_frozen(const struct process *process, bool frozen) {
    kill(process->id, frozen ? SIGSTOP : SIGCONT);
    if (frozen) assert_int_equal(waitpid(process->id, NULL, WUNTRACED), process->id);
}

int child_fork(void (*work)(void *context), void *context) {
    pid_t child = fork();
    if (!child) {
        work(context);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}
