#include "proto/os/user_files.h"

#include "proto/os/self.h"
#include <stdio.h>

const char user_files_token_command[] = "[guid]::NewGuid().Guid (in PowerShell)";

int user_files_format_database(char *path, size_t size, struct fault *fault) {
    const char *folder = self_variable("LOCALAPPDATA");
    if (!folder) return FAULT(fault, "LOCALAPPDATA is not set. Name the database with --db.");
    snprintf(path, size, "%s\\GameFlow\\gameflow.db", folder);
    return 0;
}
