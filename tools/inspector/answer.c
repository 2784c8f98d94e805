#include "tools/inspector/answer.h"

#include <stdlib.h>
#include <string.h>

struct answer answer_with(unsigned status, const char *text) {
    size_t size = strlen(text) + 1;
    char *body = malloc(size);
    if (body) memcpy(body, text, size);
    return (struct answer){.status = status, .body = body};
}

struct answer answer_saying(unsigned status, const char *format, ...) {
    struct fault text;
    va_list arguments;
    va_start(arguments, format);
    fault_vformat(&text, format, arguments);
    va_end(arguments);
    return answer_with(status, text.message);
}

static unsigned status_of(gf_result result) {
    switch (result) {
    case GF_ERR_DISCONNECTED:
    case GF_ERR_TIMEOUT:
    case GF_ERR_OUTCOME_UNKNOWN: return MHD_HTTP_SERVICE_UNAVAILABLE;
    case GF_ERR_FORBIDDEN: return MHD_HTTP_FORBIDDEN;
    case GF_ERR_NOT_FOUND: return MHD_HTTP_NOT_FOUND;
    default: return MHD_HTTP_BAD_REQUEST;
    }
}

struct answer answer_failure(gf_result result, const char *message) {
    return answer_with(status_of(result), message);
}
