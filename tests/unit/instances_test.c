/* Listing many instances, visiting them, and the ids of their histories. */
#include "server/store/restore.h"
#include "tests/support/files.h"
#include "tests/support/story.h"
#include <gameflow_embed.h>

static void enter(struct peer *peer, const char *instance) {
    call(peer, "hello", text("[{instance: '%s'}]", instance));
}

static struct peer *with_instances(const char *db, const char *names) {
    struct peer *peer = peer_join(host_start(db), false);
    for (char **name = split(names, " "); *name; name++) enter(peer, *name);
    return peer;
}

static const char *listed(struct peer *peer, const char *options) {
    doc rows = at(call(peer, "instances", text("[{%s}]", options)), "instances");
    const char *names = "";
    for (size_t i = 0; i < object_count(rows); i++)
        names = text("%s%s%s", names, i ? " " : "", text_at(object_at(rows, i), "name"));
    return names;
}

static const char *history_of(struct peer *peer, const char *instance) {
    const char *id = text_at(call(peer, "instances", text("[{name: %s}]", instance)), "instances.0.history");
    assert_int_equal(strspn(id, "0123456789abcdef"), 32);
    return id;
}

static const char *since_now(struct peer *peer) {
    return text("changed_after: '%s'", text_at(call(peer, "instances", "[{limit: 1}]"), "stamp"));
}

static struct peer *reader_of(const char *path) {
    return peer_join(
        host_start_with((struct service_options){.store = {.path = path, .mode = STORE_READ_ONLY}}), false);
}

TEST(instances_come_by_name_and_in_pages) {
    struct peer *peer = with_instances("db", "d b e a c");
    call(peer, "instance_delete", "[b]");
    for (int start = 0; start < 2; start++, peer = restart_after(peer, 0)) {
        assert_string_equal(listed(peer, ""), "a c d e");
        assert_matches(call(peer, "instances", "[{limit: 3}]"), "{more: true, total: 4}");
        assert_matches(call(peer, "instances", "[{limit: 4}]"), "{more: false}");
        assert_string_equal(listed(peer, "after_name: b, limit: 2"), "c d");
        assert_string_equal(listed(peer, "after_name: e"), "");
        assert_string_equal(listed(peer, "name: d"), "d");
        assert_string_equal(listed(peer, "name: b"), "");
    }
}

TEST(a_pattern_fits_whole_names_and_a_doubtful_one_is_refused) {
    struct peer *peer = with_instances(NULL, "m-1 m-22 m-é m-* M-3 x[1]");
    assert_string_equal(listed(peer, "match: 'm-*'"), "m-* m-1 m-22 m-é");
    assert_string_equal(listed(peer, "match: 'm-?'"), "m-* m-1 m-é");
    assert_string_equal(listed(peer, "match: 'm-[*]'"), "m-*");
    assert_string_equal(listed(peer, "match: 'x[[]1]'"), "x[1]");
    assert_string_equal(listed(peer, "match: ''"), "");
    assert_string_equal(listed(peer, "search: 'M-É'"), "m-é");
    for (char **bad = split("m-[1 m-[] m-[!1] m-[^1] m-[é]", " "); *bad; bad++)
        assert_contains(call_fails(peer, "instances", text("[{match: '%s'}]", *bad), RPC_BAD_REQUEST), *bad);
}

TEST(states_are_shown_and_looked_for) {
    struct peer *peer = with_instances(NULL, "idle a");
    succeeds(peer, "batch", "[parallel, [[Global, InGame.Paused], [UI, Map]]]");
    enter(peer, "b");
    succeeds(peer, "set", "[Global, InGameShop]");
    assert_string_equal(listed(peer, "where: [[Global, ingame]]"), "a");
    assert_string_equal(listed(peer, "where: [[Global, InGame], [0, PGX.Flow.Global.InGameShop]]"), "a b");
    assert_string_equal(listed(peer, "where: [[Global, InGameShop], [UI, Map]]"), "");
    assert_string_equal(json(at(call(peer, "instances", "[{channels: [Global, AI]}]"), "instances.0.states")),
                        json(parse("{Global: InGame.Paused, AI: null}")));
    for (char **bad = split("[Global]|[[Global]]|[[Nine, A]]|[[Global, 1]]|[[Global, A..B]]", "|"); *bad;
         bad++)
        call_fails(peer, "instances", text("[{where: %s}]", *bad), RPC_BAD_REQUEST);
    call_fails(peer, "instances", text("[{where: [%s]}]", repeat("[AI, A], ", 17)), RPC_LIMIT);
}

TEST(a_stamp_finds_each_kind_of_change_and_nothing_else) {
    struct peer *peer = with_instances("db", "idle marked refused set");
    const char *since = since_now(peer);
    call(peer, "history", "[]");
    assert_string_equal(listed(peer, since), "");
    succeeds(peer, "set", "[AI, A]");
    enter(peer, "refused");
    call(peer, "revert", "[AI]");
    enter(peer, "marked");
    int64_t marker = int_at(call(peer, "mark", "[note]"), "id");
    enter(peer, "new");
    assert_string_equal(listed(peer, since), "marked new refused set");
    assert_string_equal(listed(peer, text("%s, after_name: new, limit: 1", since)), "refused");

    since = since_now(peer);
    apply_yaml(peer, "channels: {UI: {rules: {A: {}}}}");
    assert_string_equal(listed(peer, since), "idle marked new refused set");
    since = since_now(peer);
    assert_string_equal(listed(peer, since), "");
    for (int start = 0; start < 2; start++, peer = restart_after(peer, 0)) {
        doc rows = at(call(peer, "instances", "[]"), "instances");
        assert_matches(at(rows, "1"), text("{last_marker: %" PRId64 ", refusals: 0}", marker));
        assert_matches(at(rows, "3"), "{last_marker: 0, refusals: 1}");
    }
    assert_string_equal(listed(peer, since), "idle marked new refused set");
}

TEST(a_long_list_takes_several_turns_and_bears_deletions_between_them) {
    struct peer *peer = with_instances(NULL, "z"), *other = peer_join(peer->host, false);
    const char *since = since_now(peer);
    for (int i = 0; i < 5000; i++) enter(peer, text("m%04d", i));
    assert_int_equal(object_count(at(call(peer, "instances", text("[{%s}]", since)), "instances")), 5000);
    send_call(peer, "instances", "[]");
    call(other, "instance_delete", "[m4990]");
    doc rows = at(next_reply(peer), "3.instances");
    assert_int_equal(object_count(rows), 5000);
    for (size_t i = 1; i < 5000; i++)
        assert_true(strcmp(text_at(object_at(rows, i - 1), "name"), text_at(object_at(rows, i), "name")) < 0);
}

TEST(a_history_keeps_its_id_until_it_is_deleted) {
    struct peer *peer = with_instances("db", "a b");
    const char *id = history_of(peer, "a");
    assert_string_not_equal(history_of(peer, "b"), id);
    peer = restart_after(peer, 0);
    assert_string_equal(text_at(call(peer, "hello", "[{instance: a}]"), "history"), id);
    call(peer, "instance_delete", "[a]");
    enter(peer, "a");
    assert_string_not_equal(history_of(peer, "a"), id);
}

TEST(a_copy_shows_its_sources_id_until_it_is_served) {
    struct peer *peer = with_instances("db", "a");
    const char *id = history_of(peer, "a");
    call(peer, "backup", text("['%s']", files_path("backup")));
    call(peer, "export", text("[{path: '%s'}]", files_path("recording")));
    assert_string_equal(history_of(peer, "a"), id);
    assert_string_equal(history_of(reader_of("backup"), "a"), id);
    assert_string_equal(history_of(reader_of("recording"), "a"), id);

    struct restore_report report;
    struct fault fault;
    assert_int_equal(restore_backup("backup", "restored", &report, &fault), 0);
    files_copy("backup", "served");
    files_copy("recording", "played");
    const char *seen = id;
    for (char **path = split("restored served played", " "); *path; path++) {
        struct peer *copy = peer_join(host_start(*path), false);
        const char *own = history_of(copy, "a");
        assert_lacks(seen, own);
        assert_string_equal(history_of(restart_after(copy, 0), "a"), own);
        seen = text("%s %s", seen, own);
    }
}

TEST(a_file_of_format_1_gets_ids_when_it_is_migrated) {
    files_copy(source_path("tests/fixtures/format-1/database.db"), "db");
    files_copy("db", "read");
    assert_matches(at(call(reader_of("read"), "instances", "[]"), "instances.0"), "{history: null}");
    struct peer *peer = peer_join(host_start("db"), false);
    const char *id = history_of(peer, "default");
    assert_string_equal(history_of(restart_after(peer, 0), "default"), id);
}

TEST(a_visitor_neither_makes_nor_holds_an_instance_nor_reads_its_successor) {
    struct peer *game = with_instances(NULL, "a b"), *visitor = peer_join(game->host, false);
    call(visitor, "hello", text("[{instance: a, history: '%s'}]", history_of(game, "a")));
    assert_matches(call(visitor, "status", "[]"), "{instance: a}");
    call(game, "instance_delete", "[a]");
    call_fails(visitor, "status", "[]", RPC_NOT_FOUND);
    enter(game, "a");
    assert_contains(call_fails(visitor, "history", "[]", RPC_NOT_FOUND), "another history");
    assert_matches(call(visitor, "hello", "[{instance: c, history: ''}]"), "{new_instance: null}");
    assert_string_equal(listed(game, ""), "a b");
    call_fails(visitor, "hello", "[{history: ''}]", RPC_BAD_REQUEST);
}

TEST(the_library_visits_one_instance_after_another) {
    struct peer *peer = with_instances("db", "a b");
    const char *id = history_of(peer, "b");
    gf_client *client;
    gf_value *status;
    gf_embed_options file = {.db = "db", .read_only = true};
    assert_int_equal(gf_open_embedded(&(gf_options){.no_instance = true}, &file, &client), GF_OK);
    assert_int_equal(gf_visit(client, "a", NULL), GF_OK);
    assert_int_equal(gf_visit(client, "a", id), GF_ERR_NOT_FOUND);
    assert_int_equal(gf_call(client, "status", NULL, &status), GF_ERR_NOT_FOUND);
    assert_int_equal(gf_visit(client, "", NULL), GF_ERR_ARGUMENT);
    assert_int_equal(gf_visit(client, "b", id), GF_OK);
    assert_int_equal(gf_call(client, "status", NULL, &status), GF_OK);
    assert_string_equal(gf_value_string(gf_value_get(status, "instance")), "b");
    gf_value_free(status);
    gf_close(client);
    assert_int_equal(gf_open_embedded(NULL, NULL, &client), GF_OK);
    assert_int_equal(gf_visit(client, "b", NULL), GF_ERR_ARGUMENT);
    gf_close(client);
}

RUN_TESTS(CASE(instances_come_by_name_and_in_pages),
          CASE(a_pattern_fits_whole_names_and_a_doubtful_one_is_refused),
          CASE(states_are_shown_and_looked_for), CASE(a_stamp_finds_each_kind_of_change_and_nothing_else),
          CASE(a_long_list_takes_several_turns_and_bears_deletions_between_them),
          CASE(a_history_keeps_its_id_until_it_is_deleted),
          CASE(a_copy_shows_its_sources_id_until_it_is_served),
          CASE(a_file_of_format_1_gets_ids_when_it_is_migrated),
          CASE(a_visitor_neither_makes_nor_holds_an_instance_nor_reads_its_successor),
          CASE(the_library_visits_one_instance_after_another))
