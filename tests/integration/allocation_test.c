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
    if (!result) result = gf_set_will(flow, &(gf_step){GF_SYSTEMS, "Lost"}, 1);
    if (!result) result = gf_clear_will(flow);
    if (!result) result = gf_export_with(flow, "bug.gfrec", &(gf_export_options){.overwrite = true});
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

static void read_details(const gf_event *event, void *laps) {
    *(int64_t *)laps += gf_value_int(gf_value_get(event->data, "laps"));
}

TEST(stacks_data_and_time_allocate_nothing_once_under_way) {
    daemon_start("");
    gf_client *flow;
    gf_machine *follower, *local;
    int64_t laps = 0;
    assert_int_equal(gf_open(&(gf_options){.timeout_ms = 30000}, &flow), GF_OK);
    gf_subscribe(flow, &(gf_subscribe_options){.on_change = read_details, .user = &laps}, NULL);
    gf_machine_new(&(gf_machine_options){.client = flow, .channel = GF_UI}, &follower);
    gf_machine_new(&(gf_machine_options){.initial = "A"}, &local);
    const gf_datum data[] = {gf_datum_string("track", "Dunes"), gf_datum_int("laps", 1)};
    const gf_change_options push = {.push = true, .data = data, .data_count = 2};
    const gf_change steps[] = {{GF_OP_BACK, .channel = GF_UI}, {GF_OP_SET, GF_AI, "A", .reenter = true}};
    for (int round = 1; round <= 300; round++) {
        if (round == 2) countdown = 1000;
        gf_set_async(flow, GF_UI, "A", &push, NULL, NULL);
        gf_machine_set_with(follower, "B", &push);
        gf_set(flow, GF_UI, "C", &push, NULL);
        laps += gf_data_int(flow, GF_UI, "laps") + (int64_t)gf_stack_depth(flow, GF_UI);
        assert_true(gf_elapsed_us(flow, GF_UI) >= 0);
        gf_back_async(flow, GF_UI, NULL, NULL, NULL);
        gf_batch_changes_async(flow, GF_PARALLEL, steps, 2, NULL, NULL, NULL);
        gf_back(flow, GF_UI, NULL, NULL);
        gf_poll(flow);
        gf_machine_set_with(local, "B", &(gf_change_options){.push = true});
        gf_machine_back(local, NULL);
    }
    int allocations = 1000 - countdown;
    countdown = 0;
    gf_machine_free(follower);
    gf_machine_free(local);
    gf_close(flow);
    assert_int_equal(allocations, 0);
    assert_int_equal(laps, 300 * (5 + 1 + 3));
}

TEST(a_failed_allocation_loses_no_event_and_leaves_no_wrong_mirror) {
    daemon_start("");
    gf_client *writer;
    assert_int_equal(gf_open(&(gf_options){.timeout_ms = 30000, .no_mirror = true}, &writer), GF_OK);
    const gf_datum data[] = {gf_datum_string("note", repeat("x", 1000)), gf_datum_int("laps", 1)};
    gf_change steps[20];
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        steps[i] =
            (gf_change){GF_OP_SET, GF_UI, text("S%zu", i), .data = data, .data_count = 2, .push = true};
    bool struck = true;
    int point;
    for (point = 1; struck; point++) {
        gf_client *flow;
        int64_t *laps = scratch_memory(sizeof *laps);
        assert_int_equal(gf_open(&(gf_options){.timeout_ms = 30000, .new_run = true}, &flow), GF_OK);
        gf_subscribe(flow, &(gf_subscribe_options){.on_change = read_details, .user = laps}, NULL);
        assert_int_equal(gf_batch_changes(writer, GF_PARALLEL, steps, COUNT_OF(steps), NULL, NULL), GF_OK);
        countdown = point;
        UNTIL(*laps == 20) {
            gf_wait(flow, 50);
            gf_poll(flow);
            assert_int_equal(gf_stack_depth(flow, GF_UI) % 20, 0);
        }
        struck = countdown == 0;
        countdown = 0;
        assert_int_equal(gf_stack_depth(flow, GF_UI), 20);
        gf_close(flow);
    }
    gf_close(writer);
    assert_true(point > 10);
}

RUN_TESTS(CASE(stacks_data_and_time_allocate_nothing_once_under_way),
          CASE(a_failed_allocation_loses_no_event_and_leaves_no_wrong_mirror),
          CASE(changing_hearing_and_calling_allocate_nothing_once_under_way),
          CASE(each_failed_allocation_on_a_daemon_is_an_error),
          CASE(each_failed_allocation_embedded_is_survived))
