/* Shared with the inspector, which links none of the CLI. */
#ifndef CLI_STANDARD_FILES_H
#define CLI_STANDARD_FILES_H

#include <fcntl.h>
#include <unistd.h>

/* Call it first. A socket or file would take the number of a closed standard descriptor, and get its text.
 * Each stopgap is opened the wrong way round, so that using it still fails. */
static inline void standard_files_reserve(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

#endif
