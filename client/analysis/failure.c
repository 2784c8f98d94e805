#include "client/analysis/failure.h"

#include <assert.h>

gf_result failure_set(struct failure *failure, gf_result result, const char *format, ...) {
    assert(result != GF_OK);
    va_list arguments;
    va_start(arguments, format);
    fault_vformat(&failure->fault, format, arguments);
    va_end(arguments);
    failure->result = result;
    failure->client = NULL;
    return result;
}

gf_result failure_check(struct failure *failure, const gf_client *client, gf_result result) {
    if (result == GF_OK) return GF_OK;
    failure_set(failure, result, "%s", gf_last_error(client));
    failure->client = client;
    return result;
}

gf_result failure_no_memory(struct failure *failure) {
    return failure_set(failure, GF_ERR_MEMORY, "Out of memory.");
}
