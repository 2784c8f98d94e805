#include "tools/shared/standard_files.h"

#include "proto/os/console.h"
#include <uv.h>

void standard_files_reserve(void) {
    for (uv_file file = STANDARD_INPUT; file < STANDARD_FILE_COUNT; file++) {
        uv_fs_t request;
        bool is_closed = uv_fs_fstat(NULL, &request, file, NULL) == UV_EBADF;
        uv_fs_req_cleanup(&request);
        if (!is_closed) continue;
        int wrong_way = file == STANDARD_INPUT ? UV_FS_O_WRONLY : UV_FS_O_RDONLY;
        uv_fs_open(NULL, &request, console_null_device, wrong_way, 0, NULL);
        uv_fs_req_cleanup(&request);
    }
}

bool standard_file_is_terminal(enum standard_file file) {
    return uv_guess_handle((uv_file)file) == UV_TTY;
}
