/* What the fuzz targets share. A broken expectation aborts. */
#ifndef TESTS_FUZZING_H
#define TESTS_FUZZING_H

#include "proto/base/slice.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The YAML that rules the request target, and that its seeds are written for. */
extern const char fuzz_request_config[];

/* Loads one file as a whole configuration and, if it is sound, draws and queries it. */
void fuzz_config_file(const char *name, slice text);

#endif
