#include "tools/cli/spool.h"

#include "proto/os/shell.h"
#include "tools/cli/cli.h"
#include "tools/cli/output_file.h"
#include "tools/cli/paths.h"
#include <stdio.h>
#include <uv.h>

#define KEPT_BYTES (256 * KIB)
#define PIECE_BYTES (64 * KIB)

/* With `fail`, a report that is spooled too would be written through the same broken folder. */
static noreturn void give_up(int error) {
    on_failure(NULL);
    fail(STATUS_USAGE, "Cannot keep a long report in a temporary file: %s. Set %s to a folder with room.",
         error_text(error), shell_phrases.temporary_variable);
}

static uv_file open_nameless(void) {
    char folder[PATH_BYTES], pattern[PATH_BYTES + 32];
    size_t size = sizeof folder;
    int error = uv_os_tmpdir(folder, &size);
    if (error) give_up(error);
    snprintf(pattern, sizeof pattern, "%s/gameflow-spool-XXXXXX", folder);
    uv_fs_t making, removal;
    uv_file file = uv_fs_mkstemp(NULL, &making, pattern, NULL);
    if (file >= 0) {
        uv_fs_unlink(NULL, &removal, making.path, NULL);
        uv_fs_req_cleanup(&removal);
    }
    uv_fs_req_cleanup(&making);
    if (file < 0) give_up(file);
    return file;
}

struct buffer *spool_end(struct spool *spool) {
    if (spool->newest.failed) must_have(NULL);
    if (spool->newest.len < KEPT_BYTES) return &spool->newest;
    if (!spool->filed) spool->file = open_nameless();
    int error = output_put(spool->file, buffer_slice(&spool->newest));
    if (error) give_up(error);
    spool->filed += (int64_t)spool->newest.len;
    buffer_clear(&spool->newest);
    return &spool->newest;
}

static void drain_file(const struct spool *spool, void (*take)(slice piece)) {
    static char piece[PIECE_BYTES];
    uv_buf_t space = uv_buf_init(piece, sizeof piece);
    uv_fs_t request;
    for (int64_t at = 0; at < spool->filed;) {
        int count = uv_fs_read(NULL, &request, spool->file, &space, 1, at, NULL);
        uv_fs_req_cleanup(&request);
        if (count <= 0) give_up(count ? count : UV_EIO);
        take((slice){piece, (size_t)count});
        at += count;
    }
    uv_fs_close(NULL, &request, spool->file, NULL);
    uv_fs_req_cleanup(&request);
}

void spool_drain(struct spool *spool, void (*take)(slice piece)) {
    if (spool->newest.failed) must_have(NULL);
    if (spool->filed) drain_file(spool, take);
    if (spool->newest.len) take(buffer_slice(&spool->newest));
    buffer_free(&spool->newest);
    *spool = (struct spool){0};
}
