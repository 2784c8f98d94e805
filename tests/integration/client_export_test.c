/* gf_export, on each transport and over TCP. */
#include "tests/support/each_transport.h"
#include "tests/support/files.h"
#include "tests/support/values.h"

static void apply(gf_client *flow, const char *yaml) {
    gf_config_file files[] = {{"flow.yaml", yaml, 0},
                              {"more.yaml", "channels: {Cameras: {initial: Far}}", 0}};
    assert_int_equal(gf_config_apply(flow, files, 2, false, NULL), GF_OK);
}

static void make_events(gf_client *flow, int count) {
    gf_step steps[200];
    for (size_t i = 0; i < COUNT_OF(steps); i++) steps[i] = (gf_step){GF_AI, i % 2 ? "A" : "B"};
    for (int made = 0; made < count; made += 200)
        assert_int_equal(gf_batch(flow, GF_SEQUENTIAL, steps, 200, NULL, NULL), GF_OK);
}

/* With all that a recording can hold. It ends with writes that are not answered yet. */
static void play_a_run(gf_client *flow) {
    const gf_datum page = gf_datum_int("page", 2);
    const gf_change_options push = {.push = true, .data = &page, .data_count = 1, .has_frame = true};
    apply(flow, "channels: {Global: {initial: Menu, rules: {Menu: {allow: Play}}}}");
    assert_int_equal(gf_set(flow, GF_UI, "main", &push, NULL), GF_OK);
    assert_int_equal(gf_set(flow, GF_UI, "Options", &push, NULL), GF_OK);
    make_events(flow, 600);
    apply(flow, "channels: {UI: {redirects: {main: Home}}, AI: {states: [a, b], hold_while: {UI: Options}}}");
    assert_int_equal(gf_mark(flow, "here"), GF_OK);
    assert_int_equal(gf_batch(flow, GF_PARALLEL, &(gf_step){GF_UI, "a..b"}, 1, NULL, NULL), GF_REFUSED);
    make_events(flow, 40000);
    assert_int_equal(gf_set_async(flow, GF_UI, "Last", NULL, NULL, NULL), GF_OK);
    for (int i = 0; i < 3; i++) assert_int_equal(gf_set_async(flow, GF_UI, "Last", NULL, NULL, NULL), GF_OK);
}

static void play(gf_client *flow) {
    play_a_run(flow);
    assert_int_equal(gf_reset(flow, "second"), GF_OK);
    play_a_run(flow);
}

static void add_answer(struct buffer *said, gf_result result, gf_value **answer) {
    assert_int_equal(result, GF_OK);
    char *line = gf_value_json(*answer);
    buffer_printf(said, "%s\n", line);
    gf_free(line);
}

#define ADD(call) (gf_value_free(answer), add_answer(&said, call, &answer))

/* All that a reader can learn from it. */
static const char *content_of(const char *path) {
    gf_client *file =
        listener_open((gf_options){0}, &(gf_embed_options){.db = path, .read_only = true})->client;
    struct buffer said = {0};
    gf_value *answer = NULL;
    ADD(gf_runs(file, 0, &answer));
    int64_t seq = gf_value_int(gf_value_get(gf_value_at(gf_value_get(answer, "runs"), 0), "first_seq")) - 1;
    ADD(gf_status_at(file, seq, &answer));
    ADD(gf_status(file, &answer));
    ADD(gf_markers(file, 0, 0, &answer));
    ADD(gf_refusal_page(file, NULL, &answer));
    ADD(gf_revisions(file, 0, &answer));
    for (; seq < gf_seq(file); seq += 1000)
        ADD(gf_history(file, &(gf_history_options){.after = seq}, &answer));
    gf_value_free(answer);
    buffer_add_text(&said,
                    query_file(path, "SELECT group_concat(revision || name || text) FROM config_files"));
    const char *kept = text("%s", buffer_text(&said));
    buffer_free(&said);
    return kept;
}

static const char *same_as_the_clis(const char *path, const char *flags) {
    static int made; /* Windows replaces no file that is being read */
    const char *other = text("cli-%d.gfrec", made++);
    run(0, text("gameflow export --db db %s %s", other, flags));
    const char *ours = content_of(path), *theirs = content_of(other);
    size_t same = 0;
    while (ours[same] && ours[same] == theirs[same]) same++;
    if (ours[same] != theirs[same]) STOP("%.300s\nis not\n%.300s", ours + same, theirs + same);
    return ours;
}

static void check_content(gf_client *flow) {
    play(flow);
    assert_int_equal(gf_export(flow, "bug.gfrec"), GF_OK);
    const char *content = same_as_the_clis("bug.gfrec", "");
    static const char *const parts[] = {"second",      "UI.Last",       "here",
                                        "\"count\":3", "malformed_tag", "amended"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) assert_contains(content, parts[i]);
    assert_int_equal(gf_export_with(flow, "first.gfrec", &(gf_export_options){.run = 1}), GF_OK);
    assert_lacks(same_as_the_clis("first.gfrec", "--run 1"), "second");
    assert_int_equal(gf_prune(flow, GF_PRUNE_KEEP_EVENTS, 40100, NULL), GF_OK);
    assert_int_equal(gf_export(flow, "pruned.gfrec"), GF_OK);
    assert_contains(same_as_the_clis("pruned.gfrec", ""), "\"pruned\":true");
    assert_int_equal(gf_prune(flow, GF_PRUNE_KEEP_EVENTS, 0, NULL), GF_OK);
    assert_int_equal(gf_export(flow, "empty.gfrec"), GF_OK);
    assert_contains(same_as_the_clis("empty.gfrec", ""), "\"events\":0");
    if (system_is_posix) assert_string_equal(run(0, "stat -c %a bug.gfrec"), "600\n");
}

static void check_refusals(gf_client *flow) {
    const gf_export_options overwrite = {.overwrite = true};
    assert_int_equal(gf_export(flow, "bug.gfrec"), GF_OK);
    assert_int_equal(gf_set(flow, GF_AI, "Later", NULL, NULL), GF_OK);
    assert_int_equal(gf_export(flow, "bug.gfrec"), GF_ERR_BAD_REQUEST);
    assert_contains(gf_last_error(flow), "already exists");
    assert_lacks(run(0, "gameflow status --db bug.gfrec"), "Later");
    assert_int_equal(gf_export_with(flow, "bug.gfrec", &overwrite), GF_OK);
    assert_contains(run(0, "gameflow status --db bug.gfrec"), "Later");

    static const char *const in_use[] = {"db", "db-wal", "db-shm", "db.lock"};
    for (size_t i = 0; i < COUNT_OF(in_use); i++) {
        assert_int_equal(gf_export_with(flow, in_use[i], &overwrite), GF_ERR_BAD_REQUEST);
        assert_contains(gf_last_error(flow), "database in use");
    }
    assert_int_equal(gf_export(flow, "nowhere/bug.gfrec"), GF_ERR_BAD_REQUEST);
    assert_int_equal(gf_export(flow, repeat("x", 5000)), GF_ERR_BAD_REQUEST);
    assert_int_equal(gf_export_with(flow, ".", &overwrite), GF_ERR_BAD_REQUEST);
    assert_int_equal(gf_export_with(flow, "other", &(gf_export_options){.run = 9}), GF_ERR_NOT_FOUND);
    assert_int_equal(gf_export_with(flow, "other", &(gf_export_options){.run = -1}), GF_ERR_ARGUMENT);
    assert_int_equal(gf_export(flow, ""), GF_ERR_ARGUMENT);
    assert_int_equal(gf_export(flow, NULL), GF_ERR_ARGUMENT);
    assert_int_equal(gf_export(NULL, "other"), GF_ERR_ARGUMENT);
    assert_int_equal(gf_set(flow, GF_AI, "Still", NULL, NULL), GF_OK);
    assert_lacks(files_named(""), "other");
    assert_lacks(files_named(""), ".part");
}

static void hear_export(gf_result error, const gf_value *result, const char *message, void *listener) {
    hear_word(listener, error ? message : text("%" PRId64, gf_value_int(gf_value_get(result, "events"))));
}

static void check_async(struct listener *game) {
    make_events(game->client, 40000);
    /* A name on Windows is Unicode, and elsewhere any bytes. */
    const char *name = system_is_posix ? "b\xffg.gfrec" : "büg.gfrec";
    files_make_folder("saves");
    assert_true(system_enter("saves"));
    gf_result started = gf_export_async(game->client, name, NULL, hear_export, game);
    assert_true(system_enter(".."));
    assert_int_equal(started, GF_OK);
    assert_int_equal(gf_export(game->client, "second"), GF_ERR_QUEUE_FULL);
    assert_int_equal(gf_set_async(game->client, GF_UI, "After", NULL, NULL, NULL), GF_OK);
    assert_hears(game, "40000");
    assert_lacks(content_of(text("saves/%s", name)), "After");
    assert_int_equal(gf_export_async(game->client, "x", &(gf_export_options){.run = 9}, hear_export, game),
                     GF_OK);
    assert_hears(game, "There is no run 9. 'gameflow runs' lists them.");
}

static struct process *server;

static struct listener *join_over_tcp(const char *token) {
    return listener_open((gf_options){.address = daemon_start_on_tcp(&server), .token = token}, NULL);
}

#define ON_EACH_AND_TCP(name, check)                                                                         \
    ON_EACH(name) {                                                                                          \
        struct listener *game = listener_open((gf_options){0}, embed);                                       \
        check;                                                                                               \
    }                                                                                                        \
    TEST(name##_over_tcp) {                                                                                  \
        struct listener *game = join_over_tcp("full");                                                       \
        check;                                                                                               \
    }
#define ON_EACH_AND_TCP_CASES(name) ON_EACH_CASES(name), CASE(name##_over_tcp)

ON_EACH_AND_TCP(a_recording_has_what_the_clis_has, check_content(game->client))
ON_EACH_AND_TCP(a_file_is_replaced_only_if_asked_and_a_database_never, check_refusals(game->client))
ON_EACH_AND_TCP(an_async_export_goes_where_the_game_was_and_ends_where_it_was_asked, check_async(game))

TEST(the_read_only_token_may_export) {
    const char *address = daemon_start_on_tcp(&server);
    run(0, "gameflow set AI Chase");
    struct listener *reader = listener_open((gf_options){.address = address, .token = "read"}, NULL);
    assert_int_equal(gf_export(reader->client, "bug.gfrec"), GF_OK);
    assert_contains(same_as_the_clis("bug.gfrec", ""), "Chase");
}

TEST(a_recording_that_is_being_read_can_be_exported_but_not_over_itself) {
    run(0, "gameflow run --record db -- gameflow set AI Chase");
    gf_client *file =
        listener_open((gf_options){0}, &(gf_embed_options){.db = "db", .read_only = true})->client;
    assert_int_equal(gf_export_with(file, "db", &(gf_export_options){.overwrite = true}), GF_ERR_BAD_REQUEST);
    assert_int_equal(gf_export(file, "copy"), GF_OK);
    assert_contains(same_as_the_clis("copy", ""), "Chase");
}

static bool has_begun_to_arrive(void) {
    struct file_status status;
    const char *names = files_named("bug");
    return *names && file_look(split(names, "\n")[0], &status) == 0 && status.size > 0;
}

TEST(a_daemon_that_is_killed_during_a_fetch_leaves_no_file_on_either_side) {
    struct listener *game = join_over_tcp("full");
    make_events(game->client, 100000);
    assert_int_equal(gf_export_async(game->client, "bug.gfrec", NULL, hear_export, game), GF_OK);
    POLL_UNTIL(game, has_begun_to_arrive());
    process_end(server, SIGKILL);
    POLL_UNTIL(game, strstr(game->heard, "was lost"));
    assert_string_equal(files_named("bug"), "");
    assert_string_equal(files_named("gameflow"), "");
    assert_int_equal(gf_export(game->client, "bug.gfrec"), GF_ERR_DISCONNECTED);
}

static void close_client(void *flow) {
    gf_close(flow);
}

TEST(closing_gives_a_fetch_up_but_a_forked_childs_closing_does_not) {
    POSIX_ONLY("Windows has no fork");
    struct listener *game = join_over_tcp("full");
    assert_int_equal(gf_export_async(game->client, "bug.gfrec", NULL, hear_export, game), GF_OK);
    process_fork(close_client, game->client);
    assert_hears(game, "0");
    assert_int_equal(gf_export_async(game->client, "bug2.gfrec", NULL, hear_export, game), GF_OK);
    gf_close(game->client);
    game->client = NULL;
    assert_string_equal(files_named("bug"), "bug.gfrec\n");
}

ON_EACH(closing_lets_an_async_export_finish) {
    struct listener *game = listener_open((gf_options){0}, embed);
    make_events(game->client, 40000);
    assert_int_equal(gf_export_async(game->client, "bug.gfrec", NULL, NULL, NULL), GF_OK);
    gf_close(game->client);
    game->client = NULL;
    same_as_the_clis("bug.gfrec", "");
}

RUN_TESTS(ON_EACH_AND_TCP_CASES(a_recording_has_what_the_clis_has),
          ON_EACH_AND_TCP_CASES(a_file_is_replaced_only_if_asked_and_a_database_never),
          ON_EACH_AND_TCP_CASES(an_async_export_goes_where_the_game_was_and_ends_where_it_was_asked),
          CASE(the_read_only_token_may_export),
          CASE(a_recording_that_is_being_read_can_be_exported_but_not_over_itself),
          CASE(a_daemon_that_is_killed_during_a_fetch_leaves_no_file_on_either_side),
          CASE(closing_gives_a_fetch_up_but_a_forked_childs_closing_does_not),
          ON_EACH_CASES(closing_lets_an_async_export_finish))
