/* The user that this process runs as, and what is for that user alone. */
#ifndef PROTO_OS_OWNER_WINDOWS_H
#define PROTO_OS_OWNER_WINDOWS_H

#include "proto/os/native_windows.h"

/* Such as "S-1-5-21-1-2-3-1001". */
struct owner_name {
    char text[192];
};

os_error owner_find(struct owner_name *name);

/* Rights for the user and no one else, which what is made inside inherits. Free `lpSecurityDescriptor` with
 * LocalFree. */
os_error owner_only(bool is_folder, SECURITY_ATTRIBUTES *security);

bool owner_has(HANDLE object);

#endif
