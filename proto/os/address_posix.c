#include "proto/os/address.h"

#include "proto/os/self.h"
#include <stdio.h>
#include <sys/un.h>
#include <unistd.h>

const int address_longest_path = sizeof((struct sockaddr_un){0}).sun_path - 1;

int address_format_default(char path[ADDRESS_PATH_MAX + 1]) {
    const char *runtime = self_variable("XDG_RUNTIME_DIR");
    if (runtime) return snprintf(path, ADDRESS_PATH_MAX + 1, "%s/gameflow.sock", runtime);
    return snprintf(path, ADDRESS_PATH_MAX + 1, "/tmp/gameflow-%lu/gameflow.sock", (unsigned long)geteuid());
}
