#include "tools/inspector/layout.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_SECONDS 5
#define NOT_INSTALLED 127

static int run_dot(int input, int output) {
    pid_t child = fork();
    if (child == 0) {
        dup2(input, STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        alarm(PATIENCE_SECONDS);
        execlp("dot", "dot", "-q", "-Tjson0", "-Granksep=0.26", "-Gnodesep=0.3", "-Nheight=0.42",
               "-Nmargin=0.16,0.05", (char *)NULL);
        _exit(NOT_INSTALLED);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status)) return -1;
    return WEXITSTATUS(status);
}

static char *read_all(int fd) {
    off_t size = lseek(fd, 0, SEEK_END);
    char *text = size > 0 ? calloc(1, (size_t)size + 1) : NULL;
    if (text && pread(fd, text, (size_t)size, 0) == size) return text;
    free(text);
    return NULL;
}

char *layout_graph(const char *dot, const char **problem) {
    int input = memfd_create("graph", MFD_CLOEXEC), output = memfd_create("layout", MFD_CLOEXEC);
    int status = input >= 0 && output >= 0 && pwrite(input, dot, strlen(dot), 0) == (ssize_t)strlen(dot)
                     ? run_dot(input, output)
                     : -1;
    char *json = status ? NULL : read_all(output);
    if (!json)
        *problem = status == NOT_INSTALLED
                       ? "Install Graphviz (the package graphviz) to see state graphs."
                       : "Graphviz could not lay this graph out within 5 seconds. Try 'gameflow graph'.";
    if (input >= 0) close(input);
    if (output >= 0) close(output);
    return json;
}
