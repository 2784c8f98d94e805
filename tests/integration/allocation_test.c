/* A failed allocation at each point in turn. The linker wraps the allocators, and LeakSanitizer checks the
 * rest. */
#include "tests/support/process.h"
#include <gameflow_embed.h>
#include <msgpack.h>

static int countdown;

static bool fails(void) {
    return countdown && --countdown == 0;
}

#define WRAP(type, name, parameters, arguments)                                                              \
    type real_##name parameters __asm__("__real_" #name);                                                    \
    type failing_##name parameters __asm__("__wrap_" #name);                                                 \
    type failing_##name parameters {                                                                         \
        return fails() ? 0 : real_##name arguments;                                                          \
    }

/* clang-format off */
WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *memory, size_t size), (memory, size))
WRAP(bool, msgpack_zone_init, (msgpack_zone *zone, size_t size), (zone, size))
/* clang-format on */

static gf_result build_and_call(gf_client *flow) {
    gf_builder *params = gf_builder_new();
    if (!params) return GF_ERR_MEMORY;
    gf_value *value;
    gf_build_string(params, "Global");
    gf_result result = gf_builder_value(params, &value);
    gf_value_free(value);
    if (result) {
        gf_builder_free(params);
        return result;
    }
    result = gf_call(flow, "rules", params, &value);
    gf_value_free(value);
    gf_builder_free(params);
    return result;
}

static gf_result open_and_subscribe(const gf_embed_options *embed, gf_error *error) {
    const gf_options options = {.name = "game", .timeout_ms = 30000, .error = error};
    gf_client *flow;
    gf_machine *machine = NULL;
    gf_result result = embed ? gf_open_embedded(&options, embed, &flow) : gf_open(&options, &flow);
    assert_true((flow != NULL) == (result == GF_OK));
    assert_true(flow || *error->message);
    if (!result) result = gf_subscribe(flow, &(gf_subscribe_options){.under = "InGame"}, NULL);
    if (!result) result = gf_subscribe(flow, &(gf_subscribe_options){.has_after = true}, NULL);
    if (!result) result = gf_machine_new(&(gf_machine_options){.client = flow}, &machine);
    if (!result) result = gf_world_open(flow, "main", "Sky");
    if (!result) result = gf_construct(flow, "Character", NULL, NULL, NULL);
    if (!result) assert_string_equal(gf_machine_current(machine), "MainMenu");
    if (!result) result = gf_world_close(flow, "main");
    if (!result) result = build_and_call(flow);
    gf_machine_free(machine);
    gf_close(flow);
    return result;
}

static int count_failures(const gf_embed_options *embed) {
    int failures = 0;
    for (int point = 1;; point++) {
        gf_error error;
        countdown = point;
        gf_result result = open_and_subscribe(embed, &error);
        bool struck = countdown == 0;
        countdown = 0;
        failures += result != GF_OK;
        if (!embed) assert_int_equal(result, struck ? GF_ERR_MEMORY : GF_OK);
        if (struck) continue;
        assert_int_equal(result, GF_OK);
        return failures;
    }
}

TEST(each_failed_allocation_on_a_daemon_is_an_error) {
    daemon_start(text("--config '%s'", GAME_CONFIG));
    assert_true(count_failures(NULL) >= 12);
}

TEST(each_failed_allocation_embedded_is_survived) {
    assert_true(count_failures(&(gf_embed_options){.config_dir = GAME_CONFIG}) >= 40);
}

static void count_event(const gf_event *event, void *count) {
    (void)event;
    ++*(int *)count;
}

TEST(changing_hearing_and_calling_allocate_nothing_once_under_way) {
    daemon_start("");
    gf_client *flow;
    gf_builder *params = gf_builder_new();
    int heard = 0;
    assert_int_equal(gf_open(&(gf_options){.timeout_ms = 30000}, &flow), GF_OK);
    gf_subscribe(flow, &(gf_subscribe_options){.on_change = count_event, .user = &heard}, NULL);
    for (int round = 1; round <= 300; round++) {
        if (round == 2) countdown = 1000;
        gf_builder_clear(params);
        gf_build_string(params, "UI");
        gf_build_string(params, "A");
        gf_call_async(flow, "set", params, NULL, NULL);
        gf_set_async(flow, GF_UI, "B", NULL, NULL, NULL);
        gf_set(flow, GF_UI, "C", NULL, NULL);
        gf_poll(flow);
    }
    int allocations = 1000 - countdown;
    countdown = 0;
    gf_builder_free(params);
    gf_close(flow);
    assert_int_equal(allocations, 0);
    assert_int_equal(heard, 900);
}

RUN_TESTS(CASE(changing_hearing_and_calling_allocate_nothing_once_under_way),
          CASE(each_failed_allocation_on_a_daemon_is_an_error),
          CASE(each_failed_allocation_embedded_is_survived))
