#include "proto/os/self.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

int64_t self_id(void) {
    return getpid();
}

bool self_has_outlived(int64_t id) {
    return kill((pid_t)id, 0) != 0 && errno == ESRCH;
}

const char *self_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}
