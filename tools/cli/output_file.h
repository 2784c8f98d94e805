/* The one file that a command is writing. It appears whole, or the draft is removed, also on a failure or
 * Ctrl-C. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include "proto/base/slice.h"

/* Exits if the target is the input, which may be NULL. */
void output_spare_input(const char *target, const char *input);

/* Returns the draft's path. */
const char *output_begin(const char *target, bool overwrite);
void output_publish(void);
void output_discard(void);

/* Exits quietly if Ctrl-C has come, and is removing the draft. */
void output_heed_stop(void);

/* Makes those above the target that are missing. */
void output_make_folders(const char *target);

/* Adds to the draft, and gives it the usual permissions. */
void output_add(slice content);

/* Adds to the draft, which stays for its owner alone. */
void output_add_privately(slice content);

/* Writes all of it to a file that libuv opened. 0, or a libuv error. */
int output_put(int opened, slice content);

/* Writes a small file in one go, with the usual permissions, making its folders. */
void output_write(const char *target, slice content, bool overwrite);

#endif
