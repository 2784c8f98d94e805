/* What another language finds in the shared libraries. */
#include "tests/support/process.h"

/* Those that are declared after these words, in the header and those that it includes. */
static char **functions_of(const char *header, const char *words) {
    run(0, text("cc -E -P -xc '%s/%s' -o declared", source_path("client/include"), header));
    return split(run(0, text("sed -nE 's/.*%s[^(]*[ *](gf_[a-z_0-9]+)\\(.*/\\1/p' declared", words)), "\n");
}

/* If its whole body is one call. */
static const char *callee_of(const char *function) {
    return run(
        0,
        text("cat '%s'/*.h | tr -s ' \\n' ' ' | "
             "sed -nE 's/.*static inline [^(;]*[ *]%s\\([^{]*\\{ (return )?([a-z_]+)\\([^;]*; \\}.*/\\2/p'",
             source_path("client/include"), function));
}

static void assert_callable(const char *header, const char *library) {
    const char *exported = run(0, text("nm -D --defined-only '%s/%s'", build_path("lib"), library));
    for (char **name = functions_of(header, "default"); *name; name++)
        if (!strstr(exported, text(" T %s\n", *name))) STOP("%s lacks %s", library, *name);
    for (char **name = functions_of(header, "static inline"); *name; name++) {
        if (strstr(exported, text(" T %s\n", *name))) continue;
        const char *callee = callee_of(*name);
        if (!strstr(callee, "_sized") || !strstr(exported, text(" T %s\n", callee)))
            STOP("%s has no equivalent of %s", library, *name);
    }
}

TEST(each_function_is_exported_or_only_passes_sizes_to_one_that_is) {
    assert_callable("gameflow.h", "libgameflow.so");
    assert_callable("gameflow_embed.h", "libgameflow-embed.so");
    assert_callable("gameflow_host.h", "libgameflow-host.so");
}

RUN_TESTS(CASE(each_function_is_exported_or_only_passes_sizes_to_one_that_is))
