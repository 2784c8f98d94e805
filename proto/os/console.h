/* What a program needs of its standard output, and libuv lacks. */
#ifndef PROTO_OS_CONSOLE_H
#define PROTO_OS_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The path of the file that swallows what is written to it. */
extern const char console_null_device[];

/* Prepares for UTF-8, whatever the user's locale. Call it before console_columns. */
void console_init(void);

/* The columns that a code point takes; 1 if that is unknown. */
size_t console_columns(uint32_t point);

/* Whether standard output still has a reader, found without writing. If not, and a write would end the
 * process, this ends it in the same way. */
bool console_probe_reader(void);

#endif
