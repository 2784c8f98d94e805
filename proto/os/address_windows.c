#include "proto/os/address.h"

#include "proto/os/owner_windows.h"
#include <stdio.h>

const int address_longest_path = ADDRESS_PATH_MAX;

/* Pipes have no folder for each user, so the name has the user's id. */
int address_format_default(char path[ADDRESS_PATH_MAX + 1]) {
    struct owner_name owner;
    owner_find(&owner);
    return snprintf(path, ADDRESS_PATH_MAX + 1, "\\\\.\\pipe\\gameflow-%s", owner.text);
}
