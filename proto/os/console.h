/* What a program needs of its standard output, and libuv lacks. */
#ifndef PROTO_OS_CONSOLE_H
#define PROTO_OS_CONSOLE_H

#include "proto/base/slice.h"
#include "proto/os/error.h"
#include <stdio.h>

/* The path of the file that swallows what is written to it. */
extern const char console_null_device[];

/* Prepares for UTF-8, whatever the user's locale, and has redirected streams pass their bytes unchanged. Call
 * it before anything is printed, and before console_columns. */
void console_init(void);

/* The columns that a code point takes; 1 if that is unknown. */
size_t console_columns(uint32_t point);

/* Whether standard output still has a reader, found without writing. If not, and a write would end the
 * process, this ends it in the same way. */
bool console_probe_reader(void);

/* Call before anything is opened: a standard stream that is closed becomes the null device, so that no file
 * or socket takes its place. */
os_error console_fill_closed(void);

enum console_stream { CONSOLE_OUTPUT, CONSOLE_ERRORS };

/* Unbuffered, and waits for a slow reader. Returns how much was written, which is less only on an error. */
size_t console_write(enum console_stream stream, slice text);

/* As fwrite. Text that may be more than ASCII must reach stdout and stderr through this, from one thread at a
 * time. A character may be split between calls. */
void console_put(FILE *file, slice text);

/* Whether it is a terminal that obeys the escape sequences for colour and erasing. */
bool console_takes_escapes(enum console_stream stream);

#endif
