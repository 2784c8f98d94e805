/* A saved game's text, from a file as an editor or a shell may have left it. */
#ifndef CLI_SAVE_FILE_H
#define CLI_SAVE_FILE_H

#include "proto/base/slice.h"

/* How a message names it: "-" is standard input. */
const char *save_file_name(const char *path);

/* As UTF-8, until the next call. Exits if it cannot be read, or is plainly something else. */
slice save_file_read(const char *path);

#endif
