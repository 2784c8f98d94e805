/* The request fuzzer's seeds. One that is refused at the door teaches the fuzzer little. */
#include "server/service/methods/methods.h"
#include "tests/support/fuzzing.h"
#include "tests/support/peer.h"

/* A remote client may not name a file, and only a recording being written takes `import`. */
static bool is_for_remote_clients(const char *method) {
    return strcmp(method, "backup") != 0 && strcmp(method, "import") != 0;
}

static void assert_seed_reaches(const char *method) {
    const char *path = text("tests/fixtures/corpus/request/%s", method);
    slice seed = read_file(source_path(path));
    if (!slice_contains(seed, slice_of(method)))
        STOP("%s must call %s. tests/README.md shows how to write a seed.", path, method);

    struct peer *peer =
        peer_join(host_start_with((struct service_options){.token = slice_of("secret")}), true);
    call(peer, "hello", "[{token: secret}]");
    assert_matches(apply_yaml(peer, fuzz_request_config), "{ok: true}");
    call(peer, "subscribe", "[]");
    send_bytes(peer, seed);
    int replies = 0;
    for (doc message; (message = next_message(peer));) {
        if (int_at(message, "0") != MESSAGE_REPLY) continue;
        replies++;
        doc error = at(message, "2");
        if (!object_is_nil(error) && is_for_remote_clients(method)) STOP("%s: %s", path, json(error));
    }
    assert_true(replies > 0);
}

TEST(every_method_has_a_seed_that_is_carried_out) {
    for (const struct method *method = methods; method->name; method++) assert_seed_reaches(method->name);
}

RUN_TESTS(CASE(every_method_has_a_seed_that_is_carried_out))
