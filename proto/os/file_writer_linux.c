/* Apart from file_posix.c, so that the libraries, which never ask this, link no call about signals. */
#include "proto/os/file.h"
#include "proto/os/shield.h"
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A read lease is refused while a writer has the file open. One who opens it while we hold the lease causes a
 * SIGIO, which would end the process; so that is sent to this thread, behind a shield. */
bool file_has_writer(const char *path) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return false;
    struct shield shield = shield_raise();
    bool has_writer = false;
    if (fcntl(fd, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, gettid()}) == 0) {
        /* Closing would not end the lease if another thread has just forked. */
        if (fcntl(fd, F_SETLEASE, F_RDLCK) == 0)
            fcntl(fd, F_SETLEASE, F_UNLCK);
        else
            has_writer = errno == EAGAIN;
    }
    close(fd);
    shield_lower(shield);
    return has_writer;
}
