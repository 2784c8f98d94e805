#include "proto/os/local_socket.h"

#include "proto/os/descriptor_posix.h"
#include "proto/os/folder.h"
#include "proto/os/socket_posix.h"
#include <assert.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

/* Anyone may have made a folder of our name in /tmp. */
static int check_default_folder(struct address address, struct fault *fault) {
    const char *folder = dirname(address.path);
    struct stat status;
    if (stat(folder, &status) == 0 && status.st_uid == geteuid()) {
        bool others_write = status.st_mode & (S_IWGRP | S_IWOTH);
        if (!others_write || (status.st_mode & S_ISVTX)) return 0;
    }
    return FAULT(fault,
                 "The folder %s belongs to another user, or others may write to it. Remove it, or choose a "
                 "path with --socket.",
                 folder);
}

static int open_socket(const struct address *address, struct sockaddr_un *name) {
    *name = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(name->sun_path, address->path, strlen(address->path) + 1);
    return socket_open(AF_UNIX);
}

static bool is_answered(const struct address *address) {
    struct sockaddr_un name;
    int fd = open_socket(address, &name);
    if (fd < 0) return false;
    os_error error = error_of_call(connect(fd, (struct sockaddr *)&name, sizeof name));
    close(fd);
    return error != ECONNREFUSED;
}

int local_socket_claim(struct local_socket *local, const struct address *address, struct fault *fault) {
    assert(!address->tcp);
    const char *path = address->path;
    local->address = *address;
    if (folder_make_parents(path, FOLDER_FOR_OWNER, fault)) return -1;
    if (address->is_default && check_default_folder(*address, fault)) return -1;
    if (lock_file_take(&local->lock, path, "socket", fault)) return -1;
    struct stat status;
    if (lstat(path, &status) != 0) return 0;
    if (!S_ISSOCK(status.st_mode))
        return FAULT(fault, "%s exists and is not a socket. Choose another path.", path);
    if (is_answered(address))
        return FAULT(fault, "The socket %s is already in use by another program. Choose another path.", path);
    unlink(path);
    return 0;
}

os_error local_socket_bind(struct local_socket *local, os_handle *handle) {
    struct sockaddr_un name;
    int fd = open_socket(&local->address, &name);
    os_error error = take_descriptor(fd, handle);
    if (!error) error = error_of_call(socket_bind_private(fd, &name));
    if (error) handle_close(handle);
    local->is_bound = !error;
    return error;
}

void local_socket_release(struct local_socket *local) {
    /* Before the lock is given up, or it might be the next server's. */
    if (local->is_bound) unlink(local->address.path);
    local->is_bound = false;
    lock_file_release(&local->lock);
}
