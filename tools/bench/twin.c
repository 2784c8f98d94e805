#include "tools/bench/twin.h"
#include "tools/bench/rig.h"
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define FOLDER_VARIABLE "GAMEFLOW_BENCH_TWIN"

static int other = -1;
static bool is_resting, is_twin;

void twin_start(const char *folder, char **arguments) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends)) die("cannot make a socket pair");
    if (fork_helper()) {
        close(ends[1]);
        other = ends[0];
        return;
    }
    char libraries[600];
    snprintf(libraries, sizeof libraries, "%s/lib", folder);
    setenv("LD_LIBRARY_PATH", libraries, 1);
    setenv(FOLDER_VARIABLE, folder, 1);
    dup2(ends[1], STDIN_FILENO);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    execv("/proc/self/exe", arguments);
    _exit(127);
}

static struct series await_turn(void) {
    struct series theirs;
    if (recv(other, &theirs, sizeof theirs, 0) == sizeof theirs) return theirs;
    if (is_twin) exit(EXIT_SUCCESS);
    die("the other build's benchmark has failed");
}

const char *twin_join(void) {
    const char *folder = getenv(FOLDER_VARIABLE);
    if (!folder) return NULL;
    is_twin = true;
    other = STDIN_FILENO;
    await_turn();
    return folder;
}

bool twin_is_self(void) {
    return is_twin;
}

void twin_rest(bool resting) {
    is_resting = resting;
}

struct series twin_exchange(struct series own) {
    if (other < 0 || is_resting) return (struct series){0};
    send(other, &own, sizeof own, 0);
    return await_turn();
}

void twin_end(void) {
    if (other < 0 || is_twin) return;
    shutdown(other, SHUT_WR);
    char end;
    while (recv(other, &end, 1, 0) > 0) continue;
}
