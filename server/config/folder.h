/* Finds the config files below a folder. */
#ifndef CONFIG_FOLDER_H
#define CONFIG_FOLDER_H

#include "server/config/files.h"

/* Told of each folder before it is listed. */
struct folder_watcher {
    void (*watch)(const char *path, void *context);
    void *context;
};

/* Reads the files in. False, with errors, if anything could not be read. `watcher` may be NULL. */
bool config_read_folder(const char *path, struct config_files *files, struct diagnostics *diagnostics,
                        const struct folder_watcher *watcher);

#endif
