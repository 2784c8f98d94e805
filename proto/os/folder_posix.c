#include "proto/os/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static int is_inside(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

os_error folder_list(const char *path, struct buffer *names) {
    struct dirent **entries;
    int count = scandir(path, &entries, is_inside, by_bytes);
    if (count < 0) return errno;
    for (int i = 0; i < count; i++) {
        buffer_add(names, entries[i]->d_name, strlen(entries[i]->d_name) + 1);
        free(entries[i]);
    }
    free(entries);
    return names->failed ? ENOMEM : 0;
}

int folder_make_parents(const char *path, enum folder_privacy privacy, struct fault *fault) {
    mode_t mode = privacy == FOLDER_FOR_OWNER ? 0700 : 0777;
    struct buffer folder = {0};
    int status = 0;
    for (const char *at = path; *at && !status; at++) {
        bool ends_a_folder = *at == '/' && folder.len;
        if (ends_a_folder && mkdir(buffer_text(&folder), mode) != 0 && errno != EEXIST)
            status = FAULT(fault, "Cannot make the folder %s: %s.", buffer_text(&folder), strerror(errno));
        buffer_add_char(&folder, *at);
    }
    buffer_free(&folder);
    return status;
}
