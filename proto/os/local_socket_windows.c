/* A named pipe that only its owner can open, and no one from another machine. */
#include "proto/os/local_socket.h"

#include "proto/os/folder.h"
#include "proto/os/owner_windows.h"
#include "proto/os/path.h"
#include "proto/os/pipe_name_windows.h"
#include "proto/os/user_files.h"
#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

/* So many clients can connect between two turns of the loop. Others find the pipe busy, and try again. */
#define WAITING_PIPES 8

struct waiting_pipe {
    os_handle pipe;
    OVERLAPPED connecting;
    bool is_pending;
};

struct pipe_server {
    struct pipe_name name;
    SECURITY_ATTRIBUTES security;
    os_handle event; /* our own copy of the caller's */
    struct waiting_pipe waiting[WAITING_PIPES];
};

/* A pipe's own name has no folder, so its lock is beside the user's database. */
static int take_lock(struct local_socket *local, struct fault *fault) {
    const char *path = local->address.path;
    struct buffer guarded = {0};
    char database[4096];
    if (local->pipes->name.is_a_file)
        buffer_add_text(&guarded, path);
    else if (user_files_format_database(database, sizeof database, fault) == 0)
        buffer_printf(&guarded, "%.*spipe-%016" PRIx64, (int)(path_last_part(database) - database), database,
                      local->pipes->name.hash);
    else
        return FAULT(fault, "LOCALAPPDATA is not set, so the pipe %s cannot be locked. Set it.", path);
    int status = guarded.failed ? FAULT(fault, "Out of memory.") : 0;
    if (!status) status = folder_make_parents(buffer_text(&guarded), FOLDER_FOR_OWNER, fault);
    if (!status) status = lock_file_take_at(&local->lock, buffer_text(&guarded), path, "socket", fault);
    buffer_free(&guarded);
    return status;
}

int local_socket_claim(struct local_socket *local, const struct address *address, struct fault *fault) {
    assert(!address->tcp);
    local->address = *address;
    local->pipes = calloc(1, sizeof *local->pipes);
    if (!local->pipes) return FAULT(fault, "Out of memory.");
    if (pipe_name_find(address, &local->pipes->name, fault)) return -1;
    return take_lock(local, fault);
}

static os_error start_waiting(struct pipe_server *server, struct waiting_pipe *waiting, DWORD flags) {
    HANDLE made = CreateNamedPipeW(server->name.text, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                                   PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES,
                                   PIPE_BUFFER_BYTES, PIPE_BUFFER_BYTES, 0, &server->security);
    os_error error = take_handle(made, &waiting->pipe);
    if (error) return error;
    waiting->connecting = (OVERLAPPED){.hEvent = handle_of(server->event)};
    /* Any other answer means that a client has come already, and perhaps gone, which reading will tell. */
    waiting->is_pending = error_of_call(ConnectNamedPipe(made, &waiting->connecting)) == ERROR_IO_PENDING;
    return 0;
}

os_error local_socket_bind(struct local_socket *local, os_handle *handle) {
    struct pipe_server *server = local->pipes;
    HANDLE self = GetCurrentProcess(), copy = NULL;
    *handle = (os_handle){0};
    os_error error = owner_only(false, &server->security);
    if (!error) error = take_handle(CreateEventW(NULL, FALSE, FALSE, NULL), &server->event);
    for (int i = 0; i < WAITING_PIPES && !error; i++)
        error = start_waiting(server, &server->waiting[i], i ? 0 : FILE_FLAG_FIRST_PIPE_INSTANCE);
    if (error) return error;
    /* Each start has reset it, perhaps after a client had come. */
    SetEvent(handle_of(server->event));
    DuplicateHandle(self, handle_of(server->event), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return take_handle(copy, handle);
}

os_handle local_socket_accept(struct local_socket *local) {
    struct pipe_server *server = local->pipes;
    /* First, as each start resets the event. */
    for (int i = 0; i < WAITING_PIPES; i++)
        if (!handle_is_open(server->waiting[i].pipe)) start_waiting(server, &server->waiting[i], 0);
    for (int i = 0; i < WAITING_PIPES; i++) {
        struct waiting_pipe *waiting = &server->waiting[i];
        if (!handle_is_open(waiting->pipe)) continue;
        if (waiting->is_pending && !HasOverlappedIoCompleted(&waiting->connecting)) continue;
        os_handle connected = waiting->pipe;
        *waiting = (struct waiting_pipe){0};
        return connected;
    }
    return (os_handle){0};
}

/* The system writes to `connecting` until it is done. The event tells nothing, as all share it. */
static void stop_waiting(struct waiting_pipe *waiting) {
    if (waiting->is_pending) CancelIoEx(handle_of(waiting->pipe), &waiting->connecting);
    while (waiting->is_pending && !HasOverlappedIoCompleted(&waiting->connecting)) Sleep(1);
    handle_close(&waiting->pipe);
}

void local_socket_release(struct local_socket *local) {
    struct pipe_server *server = local->pipes;
    if (!server) return;
    for (int i = 0; i < WAITING_PIPES; i++) stop_waiting(&server->waiting[i]);
    handle_close(&server->event);
    LocalFree(server->security.lpSecurityDescriptor);
    free(server);
    local->pipes = NULL;
    lock_file_release(&local->lock);
}
