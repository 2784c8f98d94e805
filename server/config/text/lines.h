/* The lines of decoded text. */
#ifndef CONFIG_LINES_H
#define CONFIG_LINES_H

#include "server/flow/rules.h"

/* Takes the next line off the text, without its line end. */
slice lines_next(slice *text);

/* The line and column, from 1, of a byte. */
struct origin lines_origin_at(const char *file, slice text, size_t offset);

#endif
