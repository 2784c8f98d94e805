#include "tests/fleet/playing.h"

#include "client/analysis/export.h"
#include "client/analysis/list_pager.h"
#include "client/analysis/pager.h"
#include "client/analysis/query.h"
#include "proto/os/file.h"
#include <gameflow_embed.h>
#include <glob.h>

#define PATIENCE_MS 30000

static void close_client(void *client) {
    gf_close(client);
}

gf_client *playing_open(const char *instance) {
    gf_client *client;
    gf_options options = {.name = "game", .instance = instance, .timeout_ms = PATIENCE_MS, .no_mirror = true};
    assert_int_equal(gf_open(&options, &client), GF_OK);
    return client;
}

gf_client *playing_join(const char *instance) {
    gf_client *client = playing_open(instance);
    defer(close_client, client);
    return client;
}

void playing_apply_rules(gf_client *game, unsigned which) {
    static const char *const renames[] = {"{}", "{Idle: Resting}", "{Hunt: Chase}"};
    const char *yaml = text("channels:\n"
                            "  Global:\n"
                            "    initial: Menu\n"
                            "    rules:\n"
                            "      Menu: {allow: [Playing]}\n"
                            "      Playing: {allow: [Paused, Menu], sets: {UI: Hud}}\n"
                            "      Paused: {allow: [Playing]}\n"
                            "  AI: {redirects: %s, hold_while: {Global: %s}}\n",
                            renames[which % COUNT_OF(renames)], which % 2 ? "Menu" : "Paused");
    write_file("rules/flow.yaml", yaml);
    gf_value *report;
    gf_result result = gf_config_apply(game, &(gf_config_file){"flow.yaml", yaml, 0}, 1, false, &report);
    gf_value_free(report);
    assert_int_equal(result, GF_OK);
}

static gf_result take_step(gf_client *game) {
    static const char *const screens[] = {"Menu", "Playing", "Paused", "Nowhere"};
    static const char *const panels[] = {"Map", "Bag", "Options"}, *const moods[] = {"Idle", "Hunt", "Flee"};
    gf_datum page = {.key = "page", .type = GF_INT, .integer = pick(9)};
    unsigned kind = pick(100);
    if (kind < 30) return gf_set(game, GF_GLOBAL, PICK(screens), NULL, NULL);
    if (kind < 50)
        return gf_set(game, GF_UI, PICK(panels),
                      &(gf_change_options){.push = true, .data = &page, .data_count = 1}, NULL);
    if (kind < 62) return gf_back(game, GF_UI, NULL, NULL);
    if (kind < 80)
        return gf_set(game, GF_AI, PICK(moods), &(gf_change_options){.has_frame = true, .frame = pick(999)},
                      NULL);
    if (kind < 85) return gf_revert(game, GF_AI, NULL, NULL);
    if (kind < 93) {
        gf_step steps[] = {{GF_AI, PICK(moods)}, {GF_CAMERAS, PICK(panels)}};
        return gf_batch(game, GF_PARALLEL, steps, COUNT_OF(steps), NULL, NULL);
    }
    if (kind < 99) return gf_mark(game, text("note %u", pick(3)));
    return gf_reset(game, text("take %u", pick(99)));
}

void playing_at_random(gf_client *game, int steps) {
    for (int i = 0; i < steps; i++)
        if (take_step(game) > GF_REFUSED) STOP("a step failed: %s", gf_last_error(game));
}

void playing_plainly(gf_client *game, int events) {
    static unsigned count;
    gf_step steps[LIMIT_BATCH];
    static const char *const states[] = {"A", "B", "C"};
    while (events) {
        size_t size = 0;
        for (; events && size < COUNT_OF(steps); events--)
            steps[size++] = (gf_step){GF_ACTORS, states[count++ % 3]};
        assert_int_equal(
            gf_batch(game, GF_SEQUENTIAL, steps, size, &(gf_change_options){.force = true}, NULL), GF_OK);
    }
}

static void add_json(struct buffer *out, const gf_value *value) {
    char *json = gf_value_json(value);
    buffer_printf(out, "%s\n", json);
    gf_free(json);
}

static void add_answer(struct buffer *out, gf_client *file, const char *method, const char *key,
                       int64_t number) {
    struct failure failure = {0};
    gf_builder *options = query_options();
    gf_value *answer;
    if (key) entry_int(options, key, number);
    if (query_send(file, method, options, &answer, &failure))
        buffer_printf(out, "%s\n", failure.fault.message);
    add_json(out, answer);
    gf_value_free(answer);
}

static void add_list(struct buffer *out, struct list_pager pager) {
    struct failure failure = {0};
    for (const gf_value *items; (items = list_pager_next(&pager, &failure));)
        EACH_ITEM (item, items) add_json(out, item);
    list_pager_close(&pager);
    assert_int_equal(failure.result, GF_OK);
}

const char *playing_dump(const char *path) {
    gf_client *file;
    gf_error error;
    if (gf_open_embedded(&(gf_options){.timeout_ms = PATIENCE_MS, .error = &error, .no_mirror = true},
                         &(gf_embed_options){.db = path, .read_only = true}, &file))
        STOP("%s", error.message);
    struct buffer out = {0};
    struct failure failure = {0};
    struct run_summary run;
    assert_int_equal(run_summary_find(file, 0, &run, &failure), GF_OK);
    add_answer(&out, file, "runs", NULL, 0);
    add_answer(&out, file, "status", "at", run.first_seq - 1);
    add_answer(&out, file, "status", NULL, 0);
    add_answer(&out, file, "revisions", NULL, 0);
    struct pager pager = {.client = file};
    for (const gf_value *events; (events = pager_next_page(&pager, &failure));)
        EACH_ITEM (event, events) add_json(&out, event);
    pager_close(&pager);
    assert_int_equal(failure.result, GF_OK);
    add_list(&out, list_pager_of_markers(file, 0));
    add_list(&out, list_pager_of_refusals(file, 0));
    gf_close(file);
    buffer_add_text(
        &out, query_file(path, "SELECT coalesce(group_concat(revision || name || hex(text), char(10)), '') "
                               "FROM (SELECT * FROM config_files ORDER BY revision, name)"));
    buffer_text(&out);
    defer(free, out.data);
    return out.data;
}

char **playing_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    char **paths = (char **)scratch_memory((found.gl_pathc + 1) * sizeof(char *));
    for (size_t i = 0; i < found.gl_pathc; i++) paths[i] = text("%s", found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

static void assert_same_lines(const char *path, const char *collected, const char *exported) {
    size_t line = 0;
    for (size_t at = 0; collected[at] == exported[at]; at++) {
        if (!collected[at]) return;
        if (collected[at] == '\n') line = at + 1;
    }
    fprintf(stderr, "%s has\n%.*s\nwhere export has\n%.*s\n", path, (int)strcspn(collected + line, "\n"),
            collected + line, (int)strcspn(exported + line, "\n"), exported + line);
    STOP("%s differs", path);
}

void assert_collected(gf_client *game, const char *beginning) {
    struct failure failure = {0};
    struct list_pager pager = list_pager_of_runs(game);
    size_t count = 0;
    for (const gf_value *runs; (runs = list_pager_next(&pager, &failure));) {
        EACH_ITEM (run, runs) {
            char **paths = playing_files(text("%s-run%" PRId64 ".gfrec", beginning, INT_OF(run, "run")));
            if (!paths[0] || paths[1])
                STOP("there is not just one %s of run %" PRId64, beginning, INT_OF(run, "run"));
            file_remove("exported");
            assert_int_equal(export_run(game, run, "exported", NULL, &failure), GF_OK);
            assert_same_lines(paths[0], playing_dump(paths[0]), playing_dump("exported"));
            count++;
        }
    }
    list_pager_close(&pager);
    assert_int_equal(failure.result, GF_OK);
    for (char **path = playing_files(text("%s-run*", beginning)); *path; path++) count--;
    assert_int_equal(count, 0);
}
