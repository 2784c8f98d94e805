/* Standard input, output and error. */
#ifndef SHARED_STANDARD_FILES_H
#define SHARED_STANDARD_FILES_H

#include <stdbool.h>

enum standard_file { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR, STANDARD_FILE_COUNT };

/* Call it first. A socket or file would take the number of a closed standard descriptor, and get its text.
 * Each stopgap is opened the wrong way round, so that using it still fails. */
void standard_files_reserve(void);

bool standard_file_is_terminal(enum standard_file file);

#endif
