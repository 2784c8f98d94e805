/* Turns a saved file into text. */
#ifndef CONFIG_DECODE_H
#define CONFIG_DECODE_H

#include "server/config/files.h"

/* Fills `text` with UTF-8 that has LF line ends and no byte-order mark. False, with an error, for another
 * encoding or a file with no content. An .ini file may keep bytes that are not UTF-8. */
bool config_decode(const struct config_file *file, struct buffer *text, struct diagnostics *diagnostics);

#endif
