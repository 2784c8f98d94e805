#include "tests/support/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_config_file("flow.yaml", (slice){(const char *)data, size});
    return 0;
}
