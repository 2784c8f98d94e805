/* What the library does in its own way on Windows: threads, event loops, crowds and large messages. */
#include "tests/support/each_transport.h"
#include "tests/support/files.h"
#include "tests/support/peer.h"
#include "tests/support/wide_windows.h"

/* The body gets what listener_open takes. */
#define ON_ALL(name)                                                                                         \
    static void name(gf_options options, const gf_embed_options *embed);                                     \
    ON_EACH(name##_here) {                                                                                   \
        name((gf_options){.timeout_ms = 30000}, embed);                                                      \
    }                                                                                                        \
    TEST(name##_over_tcp) {                                                                                  \
        struct process *daemon;                                                                              \
        name((gf_options){.address = daemon_start_on_tcp(&daemon), .token = "full", .timeout_ms = 30000},    \
             NULL);                                                                                          \
    }                                                                                                        \
    static void name(gf_options options, const gf_embed_options *embed)
#define ON_ALL_CASES(name) ON_EACH_CASES(name##_here), CASE(name##_over_tcp)

static void apply(gf_client *flow, const char *yaml) {
    assert_int_equal(gf_config_apply(flow, &(gf_config_file){"flow.yaml", yaml, 0}, 1, false, NULL), GF_OK);
}

/* As an engine's loop would: it polls only when the handle or the time says so. */
static void take_a_turn(gf_client *flow) {
    int poll_ms = gf_next_poll_ms(flow);
    if (gf_handle(flow) == -1) {
        assert_between(poll_ms, 0, 30000);
        Sleep((DWORD)poll_ms);
    } else if (poll_ms < 0) {
        assert_int_equal(WaitForSingleObject((HANDLE)gf_handle(flow), 30000), WAIT_OBJECT_0);
    } else {
        assert_int_not_equal(WaitForSingleObject((HANDLE)gf_handle(flow), (DWORD)poll_ms), WAIT_FAILED);
    }
    gf_poll(flow);
}

ON_ALL(an_event_loop_is_woken_for_outcomes_and_timeouts) {
    struct listener *game = listener_open(options, embed);
    assert_int_equal(gf_fd(game->client), -1);
    apply(game->client, "channels: {AI: {rules: {Alert: {timeout: {after: 50ms, go: Calm}}}}}");
    listen_with(game, (gf_subscribe_options){0});
    assert_int_equal(gf_set_async(game->client, GF_AI, "Alert", NULL, NULL, NULL), GF_OK);
    UNTIL(game->events == 2) take_a_turn(game->client);
    assert_string_equal(game->heard, "Alert Calm");
}

static void check_waking(struct listener *game) {
    gf_client *flow = game->client, *other = listener_open((gf_options){0}, NULL)->client;
    listen_with(game, (gf_subscribe_options){0});
    for (int round = 1; round <= 50; round++) {
        UNTIL(gf_next_poll_ms(flow) != 0 && WaitForSingleObject((HANDLE)gf_handle(flow), 0) == WAIT_TIMEOUT)
        gf_poll(flow);
        HANDLE handle = (HANDLE)gf_handle(flow);
        assert_int_equal(gf_set(other, GF_AI, round % 2 ? "A" : "B", NULL, NULL), GF_OK);
        assert_int_equal(WaitForSingleObject(handle, 30000), WAIT_OBJECT_0);
        UNTIL(game->events == round) take_a_turn(flow);
    }
}

static void check_waking_and_loss(struct process *daemon, gf_options options) {
    struct listener *game = listener_open(options, NULL);
    check_waking(game);
    HANDLE handle = (HANDLE)gf_handle(game->client);
    process_end(daemon, SIGKILL);
    assert_int_equal(WaitForSingleObject(handle, 30000), WAIT_OBJECT_0);
    UNTIL(!gf_is_connected(game->client)) take_a_turn(game->client);
}

TEST(the_handle_of_a_pipe_rests_until_another_writes_or_the_daemon_dies) {
    check_waking_and_loss(daemon_start(""), (gf_options){0});
}

TEST(the_handle_of_tcp_rests_until_another_writes_or_the_daemon_dies) {
    struct process *daemon;
    const char *address = daemon_start_on_tcp(&daemon);
    check_waking_and_loss(daemon, (gf_options){.address = address, .token = "full"});
}

TEST(the_handle_of_a_hosted_game_rests_until_a_tool_writes) {
    check_waking(listener_open((gf_options){0}, &listener_hosted));
}

struct errand {
    gf_options options;
    const gf_embed_options *embed;
    gf_client *flow;
    int writes, losses;
};

static void count_loss(bool connected, void *errand) {
    if (!connected) ((struct errand *)errand)->losses++;
}

/* It ends with a read pending, and with writes unanswered. */
static DWORD WINAPI open_and_write(void *context) {
    struct errand *errand = context;
    if (!errand->flow && listener_open_client(&errand->options, errand->embed, &errand->flow)) return 1;
    gf_poll(errand->flow);
    for (int i = 0; i < errand->writes; i++)
        if (gf_set_async(errand->flow, GF_AI, i % 2 ? "A" : "B", NULL, NULL, NULL)) return 2;
    return 0;
}

static void run_on_a_thread(struct errand *errand) {
    HANDLE thread = CreateThread(NULL, 0, open_and_write, errand, 0, NULL);
    DWORD status;
    assert_int_equal(WaitForSingleObject(thread, 60000), WAIT_OBJECT_0);
    assert_true(GetExitCodeThread(thread, &status));
    CloseHandle(thread);
    assert_int_equal(status, 0);
}

static void close_errand(void *errand) {
    gf_close(((struct errand *)errand)->flow);
}

static struct errand *open_on_a_thread(gf_options options, const gf_embed_options *embed) {
    struct errand *errand = scratch_memory(sizeof *errand);
    *errand = (struct errand){.options = options, .embed = embed};
    errand->options.on_connection = count_loss;
    errand->options.user = errand;
    errand->options.async_limit = 20000;
    defer(close_errand, errand);
    run_on_a_thread(errand);
    return errand;
}

static void assert_goes_on_at(struct errand *errand, int64_t seq) {
    assert_int_equal(gf_set(errand->flow, GF_UI, text("S%" PRId64, seq), NULL, NULL), GF_OK);
    assert_int_equal(gf_seq(errand->flow), seq);
    gf_poll(errand->flow);
    assert_int_equal(errand->losses, 0);
}

ON_ALL(a_client_outlives_the_threads_that_opened_and_used_it) {
    struct errand *errand = open_on_a_thread(options, embed);
    assert_goes_on_at(errand, 1);
    errand->writes = 100;
    run_on_a_thread(errand);
    run_on_a_thread(errand);
    assert_goes_on_at(errand, 202);
}

TEST(a_held_up_write_that_ends_with_its_thread_leaves_no_hole_in_the_stream) {
    struct process *daemon = daemon_start("");
    struct errand *errand = open_on_a_thread((gf_options){.timeout_ms = 30000}, NULL);
    errand->writes = 20000;
    process_freeze(daemon);
    run_on_a_thread(errand);
    process_thaw(daemon);
    UNTIL(errand->losses && gf_is_connected(errand->flow))(gf_wait(errand->flow, 50), gf_poll(errand->flow));
    assert_int_equal(errand->losses, 1);
    assert_true(gf_seq(errand->flow) < 20000);
    assert_int_equal(gf_set(errand->flow, GF_UI, "After", NULL, NULL), GF_OK);
}

ON_ALL(megabytes_go_both_ways_whole) {
    gf_client *flow = listener_open(options, embed)->client;
    struct buffer yaml = {0};
    buffer_add_text(&yaml, "channels: {AI: {initial: Idle}}\n");
    while (yaml.len < 3 * MIB) buffer_printf(&yaml, "# %u and %u\n", pick(1000000000), pick(1000000000));
    const char *sent = buffer_text(&yaml);
    defer(free, yaml.data);
    apply(flow, sent);
    gf_value *files;
    assert_int_equal(gf_config_get(flow, 0, &files), GF_OK);
    defer(free, files);
    assert_true(strcmp(text_at((doc)files, "files.0.text"), sent) == 0);
}

static void check_crowd(gf_options options, int count) {
    struct listener **crowd = scratch_memory((size_t)count * sizeof(void *));
    for (int i = 0; i < count; i++) {
        crowd[i] = listener_open(options, NULL);
        listen_with(crowd[i], (gf_subscribe_options){0});
    }
    assert_int_equal(gf_set(crowd[0]->client, GF_AI, "Alarm", NULL, NULL), GF_OK);
    for (int i = 0; i < count; i++) assert_hears(crowd[i], "Alarm");
}

TEST(two_hundred_clients_on_the_pipe_all_hear_a_change) {
    daemon_start("");
    check_crowd((gf_options){0}, 200);
}

TEST(a_hundred_clients_over_tcp_all_hear_a_change) {
    struct process *daemon;
    check_crowd((gf_options){.address = daemon_start_on_tcp(&daemon), .token = "full"}, 100);
}

TEST(sixty_tools_on_a_hosted_game_all_hear_a_change) {
    listener_open((gf_options){0}, &listener_hosted);
    check_crowd((gf_options){0}, 60);
}

TEST(a_burst_of_connections_waits_for_a_busy_pipe) {
    struct process *daemon = daemon_start("");
    struct errand *errands = scratch_memory(40 * sizeof *errands);
    HANDLE threads[40];
    process_freeze(daemon);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        errands[i].options.timeout_ms = 30000;
        defer(close_errand, &errands[i]);
        threads[i] = CreateThread(NULL, 0, open_and_write, &errands[i], 0, NULL);
    }
    process_thaw(daemon);
    assert_int_equal(WaitForMultipleObjects(COUNT_OF(threads), threads, TRUE, 60000), WAIT_OBJECT_0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        CloseHandle(threads[i]);
        assert_non_null(errands[i].flow);
        assert_goes_on_at(&errands[i], (int64_t)i + 1);
    }
}

/* The test's program has no manifest that would make the A calls take UTF-8, as a game may have none. */
TEST(the_libraries_take_utf_8_paths_in_any_program) {
    write_file("règles 日本/flow.yaml", "channels: {AI: {initial: Idle}}");
    gf_client *flow =
        listener_open((gf_options){0}, &(gf_embed_options){.config_dir = "règles 日本", .db = "été 日本.db"})
            ->client;
    assert_true(gf_is_current(flow, GF_AI, "Idle"));
    assert_int_equal(gf_export(flow, "règles 日本\\bogue é.gfrec"), GF_OK);
    assert_int_not_equal(GetFileAttributesW(L"été 日本.db"), INVALID_FILE_ATTRIBUTES);
    assert_int_not_equal(GetFileAttributesW(L"règles 日本\\bogue é.gfrec"), INVALID_FILE_ATTRIBUTES);
}

TEST(a_caller_built_for_msvc_plays_through_each_dll) {
    daemon_start("");
    static const char *const libraries[] = {"gameflow", "gameflow-embed", "gameflow-host"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        assert_string_equal(run(0, text("msvc-%s", libraries[i])),
                            "refused: not_allowed by flow.yaml:1\n"
                            "PGX.Flow.Global.Play from msvc in frame 5000000000\n"
                            "restored: PGX.Flow.Global.Menu\n");
}

RUN_TESTS(ON_ALL_CASES(an_event_loop_is_woken_for_outcomes_and_timeouts),
          CASE(the_handle_of_a_pipe_rests_until_another_writes_or_the_daemon_dies),
          CASE(the_handle_of_tcp_rests_until_another_writes_or_the_daemon_dies),
          CASE(the_handle_of_a_hosted_game_rests_until_a_tool_writes),
          ON_ALL_CASES(a_client_outlives_the_threads_that_opened_and_used_it),
          CASE(a_held_up_write_that_ends_with_its_thread_leaves_no_hole_in_the_stream),
          ON_ALL_CASES(megabytes_go_both_ways_whole), CASE(two_hundred_clients_on_the_pipe_all_hear_a_change),
          CASE(a_hundred_clients_over_tcp_all_hear_a_change),
          CASE(sixty_tools_on_a_hosted_game_all_hear_a_change),
          CASE(a_burst_of_connections_waits_for_a_busy_pipe),
          CASE(the_libraries_take_utf_8_paths_in_any_program),
          CASE(a_caller_built_for_msvc_plays_through_each_dll))
