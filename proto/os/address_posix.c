#include "proto/os/address.h"

#include "proto/os/self.h"
#include <stdio.h>
#include <unistd.h>

int address_format_default(char path[ADDRESS_PATH_MAX + 1]) {
    const char *runtime = self_variable("XDG_RUNTIME_DIR");
    if (runtime) return snprintf(path, ADDRESS_PATH_MAX + 1, "%s/gameflow.sock", runtime);
    return snprintf(path, ADDRESS_PATH_MAX + 1, "/tmp/gameflow-%lu/gameflow.sock", (unsigned long)geteuid());
}
