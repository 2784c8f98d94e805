#include "tools/cli/output_file.h"

#include "proto/os/folder.h"
#include "proto/os/process.h"
#include "proto/os/whole_file.h"
#include "tools/cli/child.h"
#include "tools/cli/cli.h"
#include "tools/cli/paths.h"
#include <stdlib.h>
#include <uv.h>

static struct whole_file file;

void output_discard(void) {
    whole_file_discard(&file);
    process_remove_if_killed(NULL);
}

void output_heed_stop(void) {
    if (process_is_ending()) exit(child_status_of_signal(SIGINT));
}

void output_spare_input(const char *target, const char *input) {
    if (input && paths_are_one_file(input, target))
        fail(STATUS_USAGE, "%s is the file that is being read. Choose another name.", target);
}

const char *output_begin(const char *target, bool overwrite) {
    static bool guarded;
    struct fault fault;
    if (!guarded) guarded = atexit(output_discard) == 0;
    if (whole_file_begin(&file, target, overwrite, &fault)) fail(STATUS_USAGE, "%s", fault.message);
    process_remove_if_killed(file.draft);
    return file.draft;
}

void output_publish(void) {
    struct fault fault;
    output_heed_stop();
    if (whole_file_publish(&file, &fault)) fail(STATUS_USAGE, "%s", fault.message);
    process_remove_if_killed(NULL);
}

int output_put(int opened, slice content) {
    while (content.len) {
        uv_fs_t request;
        uv_buf_t rest = uv_buf_init((char *)content.ptr, (unsigned)content.len);
        int written = uv_fs_write(NULL, &request, opened, &rest, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (written <= 0) return written ? written : UV_EIO;
        content = slice_from(content, (size_t)written);
    }
    return 0;
}

/* 0, or a libuv error. */
static int extend_draft(slice content) {
    uv_fs_t request;
    uv_file opened = uv_fs_open(NULL, &request, file.draft, UV_FS_O_WRONLY | UV_FS_O_APPEND, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (opened < 0) return opened;
    uv_fs_fchmod(NULL, &request, opened, process_new_file_mode(), NULL);
    uv_fs_req_cleanup(&request);
    int error = output_put(opened, content);
    int closing = uv_fs_close(NULL, &request, opened, NULL);
    uv_fs_req_cleanup(&request);
    return error ? error : closing;
}

void output_make_folders(const char *target) {
    struct fault fault;
    if (folder_make_parents(target, FOLDER_AS_USUAL, &fault)) fail(STATUS_USAGE, "%s", fault.message);
}

void output_add(slice content) {
    int error = extend_draft(content);
    if (error) fail(STATUS_USAGE, "Cannot write %s: %s.", file.target, error_text(error));
}

void output_add_privately(slice content) {
    struct fault fault;
    if (whole_file_add(&file, content, &fault)) fail(STATUS_USAGE, "%s", fault.message);
}

void output_write(const char *target, slice content, bool overwrite) {
    output_make_folders(target);
    output_begin(target, overwrite);
    output_add(content);
    output_publish();
}
