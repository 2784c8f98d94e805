/* Loads a folder of config files with no daemon, and shows diagnostics as a compiler does. */
#ifndef CLI_CONFIG_FOLDER_H
#define CLI_CONFIG_FOLDER_H

#include "server/config/config.h"

/* Exits if the path is not a folder. False, with errors, if something in it cannot be read. */
bool read_config_folder(const char *folder, struct config_files *files, struct diagnostics *diagnostics);

/* Each with its line of the file and a caret. */
void print_diagnostics(const char *folder, const struct config_files *files,
                       const struct diagnostics *diagnostics);

/* Exits on errors. Diagnostics go to standard error. */
struct config *load_config_or_fail(const char *folder);

#endif
