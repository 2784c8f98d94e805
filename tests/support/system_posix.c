#include "tests/support/system.h"

#include "proto/os/folder.h"
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const bool system_is_posix = true;

bool system_make_scratch(struct buffer *path) {
    char name[] = "/tmp/gameflow-test-XXXXXX";
    if (!mkdtemp(name)) return false;
    buffer_add_text(path, name);
    return true;
}

bool system_enter(const char *folder) {
    return chdir(folder) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

bool system_remove_tree(const char *path) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

FILE *system_open(const char *path, const char *mode) {
    char uninherited[8];
    snprintf(uninherited, sizeof uninherited, "%se", mode);
    return fopen(path, uninherited);
}

void *system_map(const char *path, size_t size) {
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || ftruncate(fd, (off_t)size) != 0) abort();
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (shared == MAP_FAILED) abort();
    close(fd);
    return shared;
}

void system_unmap(void *memory, size_t size) {
    munmap(memory, size);
}

void system_set_variable(const char *name, const char *value) {
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

void system_confine_defaults(const char *folder) {
    setenv("XDG_RUNTIME_DIR", folder, 1);
    setenv("XDG_STATE_HOME", folder, 1);
}

int system_count_threads(void) {
    struct buffer names = {0};
    if (folder_list("/proc/self/task", &names)) abort();
    int count = 0;
    for (size_t at = 0; at < names.len; at += strlen(names.data + at) + 1) count++;
    buffer_free(&names);
    return count;
}

_Noreturn void system_die(void) {
    raise(SIGKILL);
    abort();
}
