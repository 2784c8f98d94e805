#include "proto/os/user_files.h"

#include "proto/os/self.h"
#include <stdio.h>

const char user_files_token_command[] = "head -c 24 /dev/urandom | base64";

int user_files_format_database(char *path, size_t size, struct fault *fault) {
    const char *state = self_variable("XDG_STATE_HOME"), *home = self_variable("HOME");
    if (state)
        snprintf(path, size, "%s/gameflow/gameflow.db", state);
    else if (home)
        snprintf(path, size, "%s/.local/state/gameflow/gameflow.db", home);
    else
        return FAULT(fault, "Neither XDG_STATE_HOME nor HOME is set. Name the database with --db.");
    return 0;
}
