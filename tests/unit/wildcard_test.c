#include "proto/base/wildcard.h"
#include "tests/support/check.h"
#include <fnmatch.h>

TEST(random_patterns_match_as_they_do_in_a_shell) {
    static const char *const elements[] = {"*", "*", "?", "a", "(", "1", "[0-9]", "[._]", "[0-9=]", "[a-]"};
    static const char letters[] = {'a', '(', '1', '9', '.', '=', '-', '/'};
    int matched = 0;
    for (int round = 0; round < 20000; round++) {
        struct buffer built = {0};
        char name[8] = "";
        for (unsigned left = pick(6); left > 0; left--) buffer_add_text(&built, PICK(elements));
        for (unsigned i = 0, length = pick(sizeof name); i < length; i++) name[i] = PICK(letters);
        const char *pattern = buffer_text(&built);
        bool expected = fnmatch(pattern, name, 0) == 0;
        if (wildcard_matches(pattern, name) != expected) STOP("'%s' against '%s'", pattern, name);
        if (expected) matched++;
        buffer_free(&built);
    }
    assert_between(matched, 1000, 19000);
}

RUN_TESTS(CASE(random_patterns_match_as_they_do_in_a_shell))
