/* What a question of the page gets. */
#ifndef INSPECTOR_ANSWER_H
#define INSPECTOR_ANSWER_H

#include "proto/base/fault.h"
#include <gameflow.h>
#include <microhttpd.h>

/* JSON with the status 200, else a sentence. The body is for free(), and is NULL if memory ran out. */
struct answer {
    unsigned status;
    char *body;
    struct MHD_Response *download; /* if not NULL, it takes the body's place */
};

/* Copies the text. */
struct answer answer_with(unsigned status, const char *text);
struct answer answer_saying(unsigned status, const char *format, ...) PRINTF_LIKE(2, 3);

/* With the status that fits a failure of the library. */
struct answer answer_failure(gf_result result, const char *message);

#endif
