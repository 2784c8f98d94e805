/* A configuration from texts in memory. It lasts until the test ends. */
#ifndef TESTS_LOADING_H
#define TESTS_LOADING_H

#include "server/flow/rules.h"
#include "tests/support/check.h"

struct loaded {
    const struct rules *rules;
    const char *report; /* the diagnostics, one a line */
    size_t errors;
};

/* The NULL-ended texts are the files a.yaml, b.yaml and so on. */
struct loaded load_texts(const char *const *texts);
struct loaded load_yaml(const char *yaml);

#endif
