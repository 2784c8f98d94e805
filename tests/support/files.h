/* Files in the test's folder, with no shell. Each fails the test if it cannot be done. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include "proto/os/file.h"
#include "tests/support/check.h"

/* The absolute path of a name in the current folder. */
const char *files_path(const char *name);

/* A line for each name in the current folder that begins so, in byte order. */
const char *files_named(const char *beginning);
void files_remove_named(const char *beginning);

/* Both make the folders above too. */
void files_copy(const char *from, const char *to);
void files_make_folder(const char *path);

#endif
