/* The fuzzers' seeds and findings. A target aborts, or a sanitizer does, if an input breaks it. */
#include "tests/support/process.h"

TEST(no_kept_input_breaks_its_target) {
    static const char *const targets[] = {"request", "reply", "yaml", "unreal", "recording", "block", "save"};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        assert_contains(
            run(0, text("replay-%s '%s/%s'/*", targets[i], source_path("tests/fixtures/corpus"), targets[i])),
            "replayed");
}

RUN_TESTS(CASE(no_kept_input_breaks_its_target))
