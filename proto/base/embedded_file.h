/* A file that the build compiled into the program. Lists of them end with a NULL name. */
#ifndef PROTO_BASE_EMBEDDED_FILE_H
#define PROTO_BASE_EMBEDDED_FILE_H

#include <stddef.h>

struct embedded_file {
    const char *name; /* without its folder */
    const char *text; /* followed by a NUL */
    size_t size;
};

#endif
