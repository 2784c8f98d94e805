#include "tools/cli/private_daemon.h"

#include "proto/os/console.h"
#include "proto/os/path.h"
#include "proto/os/shell.h"
#include "tools/cli/cli.h"
#include "tools/cli/paths.h"
#include "tools/shared/sibling.h"
#include <stdio.h>

static void make_folder(struct private_daemon *daemon) {
    char temporary[LONGEST_TMPDIR + 2];
    size_t size = sizeof temporary;
    bool is_usable = uv_os_tmpdir(temporary, &size) == 0 && path_is_absolute(slice_of(temporary)) &&
                     size + ROOM_BELOW_TMPDIR <= (size_t)address_longest_path;
    snprintf(daemon->folder, sizeof daemon->folder, "%s/gameflow-run-XXXXXX", is_usable ? temporary : "/tmp");
    uv_fs_t request;
    int error = uv_fs_mkdtemp(NULL, &request, daemon->folder, NULL);
    if (!error) snprintf(daemon->folder, sizeof daemon->folder, "%s", request.path);
    uv_fs_req_cleanup(&request);
    if (error)
        fail(STATUS_USAGE, "Cannot make a folder like %s: %s. Set %s to a folder with a short path.",
             daemon->folder, error_text(error), shell_phrases.temporary_variable);
    snprintf(daemon->socket, sizeof daemon->socket, "%s/socket", daemon->folder);
    snprintf(daemon->db, sizeof daemon->db, "%s/db", daemon->folder);
    snprintf(daemon->log, sizeof daemon->log, "%s/log", daemon->folder);
    snprintf(daemon->config, sizeof daemon->config, "%s/config", daemon->folder);
}

/* A link is removed, and never followed. */
static void remove_tree(const char *path) {
    uv_fs_t request;
    int error = uv_fs_unlink(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
    if (!error) return;
    uv_fs_lstat(NULL, &request, path, NULL);
    bool is_folder = request.result == 0 && (request.statbuf.st_mode & S_IFMT) == S_IFDIR;
    uv_fs_req_cleanup(&request);
    if (!is_folder) return;
    uv_fs_scandir(NULL, &request, path, 0, NULL);
    for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;) {
        struct buffer inner = {0};
        buffer_printf(&inner, "%s/%s", path, entry.name);
        if (!inner.failed) remove_tree(buffer_text(&inner));
        buffer_free(&inner);
    }
    uv_fs_req_cleanup(&request);
    uv_fs_rmdir(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
}

static void close_file(uv_file file) {
    uv_fs_t request;
    uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
}

static int spawn(struct private_daemon *daemon, const char *config, uv_file output) {
    uv_fs_t request;
    uv_file log = uv_fs_open(NULL, &request, daemon->log, UV_FS_O_WRONLY | UV_FS_O_CREAT, 0600, NULL);
    uv_fs_req_cleanup(&request);
    if (log < 0) return log;
    const char *words[] = {"gameflowd", "--socket", daemon->socket,
                           "--db",      daemon->db, config ? "--config" : NULL,
                           config,      NULL};
    struct sibling room;
    struct child_options options = {.program = sibling_find(words[0], &room),
                                    .words = words,
                                    .output = output,
                                    .errors = log,
                                    .detached = true}; /* so that Ctrl-C leaves it up for the recording */
    int error = child_start(&daemon->child, &options);
    close_file(log);
    return error;
}

/* The daemon prints a word once it serves. */
static bool says_ready(uv_file output) {
    char word[8];
    uv_buf_t space = uv_buf_init(word, sizeof word);
    uv_fs_t request;
    int count = uv_fs_read(NULL, &request, output, &space, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    return count > 0;
}

bool private_daemon_start(struct private_daemon *daemon, const char *config) {
    *daemon = (struct private_daemon){0};
    make_folder(daemon);
    if (config && path_kind(config) == PATH_FILE) {
        if (!config_copy_make(&daemon->config_copy, config, daemon->config)) return false;
        config = daemon->config;
    }
    uv_file ends[2];
    int error = uv_pipe(ends, 0, 0);
    if (!error) {
        error = spawn(daemon, config, ends[1]);
        close_file(ends[1]);
        daemon->is_started = !error;
        daemon->is_up = daemon->is_started && says_ready(ends[0]);
        close_file(ends[0]);
    }
    if (error) notice("Cannot start gameflowd: %s.", error_text(error));
    return daemon->is_up;
}

static void show_log(const struct private_daemon *daemon) {
    FILE *log = fopen(daemon->log, "rb");
    if (!log) return;
    char piece[4096];
    for (size_t len; (len = fread(piece, 1, sizeof piece, log));) console_put(stderr, (slice){piece, len});
    fclose(log);
}

int private_daemon_stop(struct private_daemon *daemon) {
    if (daemon->is_up) uv_process_kill(&daemon->child.process, SIGTERM);
    int status = daemon->is_started ? child_wait(&daemon->child) : 1;
    /* Windows has no gentler way to stop a process without a console, and the database goes anyway. */
    if (daemon->is_up && status == child_status_of_signal(SIGTERM)) status = 0;
    if (status) show_log(daemon);
    daemon->is_started = daemon->is_up = false;
    return status;
}

void private_daemon_remove(const struct private_daemon *daemon) {
    remove_tree(daemon->folder);
}
