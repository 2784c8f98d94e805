/* Live reload, under what editors and version control do to files on Windows. */
#include "tests/support/files.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include "tests/support/wide_windows.h"
#include <gameflow_host.h>

#define REFUSED "The old rules stay in force"

static struct process *server;
static struct peer *peer;

/* Each is new, and forbids every transition. */
static const char *next_text(void) {
    static int saves;
    return text("channels: {AI: {rules: {'*': {allow: Start}}}} # %d\r\n", ++saves);
}

static const char *save(const char *file) {
    const char *content = next_text();
    write_file(file, content);
    return content;
}

static void start(const char *config) {
    server = daemon_start(text("--config '%s'", config));
    peer = peer_connect("socket");
    call(peer, "set", "[AI, Start]");
}

static void await_text(const char *content) {
    UNTIL(strcmp(text_at(call(peer, "config_get", "[]"), "files.0.text"), content) == 0 &&
          object_bool(at(call(peer, "config_status", "[]"), "ok")))
    Sleep(5);
}

static void move(const char *from, const char *to) {
    UNTIL(MoveFileExW(WIDE(from), WIDE(to), MOVEFILE_REPLACE_EXISTING)) Sleep(5);
}

static void assert_old_rules_stay(void) {
    process_await(server, REFUSED);
    assert_matches(call(peer, "set", "[AI, Other]"), "{reason: not_allowed}");
}

TEST(a_save_is_seen_in_subfolders_both_old_and_new) {
    save("règles\\z\\deep\\a.yaml");
    start(files_path("règles"));
    await_text(save("règles\\z\\deep\\a.yaml"));
    assert_string_equal(text_at(call(peer, "config_get", "[]"), "files.0.name"), "z/deep/a.yaml");
    assert_true(DeleteFileW(L"règles\\z\\deep\\a.yaml"));
    await_text(save("règles\\new\\deeper\\b.yaml"));
    await_text(save("règles\\new\\deeper\\b.yaml"));
}

TEST(a_save_by_renaming_is_seen_each_time) {
    save("rules/a.yaml");
    start("rules");
    for (int round = 0; round < 2; round++) {
        const char *content = save("rules/a.yaml.tmp");
        move("rules/a.yaml.tmp", "rules/a.yaml");
        await_text(content);
        content = save("rules/a.yaml~new");
        UNTIL(ReplaceFileW(L"rules\\a.yaml", L"rules\\a.yaml~new", NULL, 0, NULL, NULL)) Sleep(5);
        await_text(content);
    }
}

static void close_editor(void *editor) {
    HANDLE *file = editor;
    if (*file) CloseHandle(*file);
    *file = NULL;
}

static HANDLE *open_in_editor(DWORD sharing) {
    HANDLE *file = scratch_memory(sizeof *file);
    UNTIL((*file = CreateFileW(L"rules\\a.yaml", GENERIC_READ | GENERIC_WRITE, sharing, NULL, OPEN_EXISTING,
                               0, NULL)) != INVALID_HANDLE_VALUE)
    Sleep(5);
    defer(close_editor, file);
    return file;
}

static const char *save_through(HANDLE file) {
    const char *content = next_text();
    DWORD written;
    SetFilePointer(file, 0, NULL, FILE_BEGIN);
    assert_true(WriteFile(file, content, (DWORD)strlen(content), &written, NULL));
    assert_true(SetEndOfFile(file) && FlushFileBuffers(file));
    return content;
}

TEST(saves_are_seen_while_an_editor_keeps_the_file_open) {
    save("rules/a.yaml");
    HANDLE *editor = open_in_editor(FILE_SHARE_READ);
    start("rules");
    await_text(save_through(*editor));
    await_text(save_through(*editor));
}

TEST(a_file_that_an_editor_lets_no_one_read_is_applied_once_it_lets_go) {
    save("rules/a.yaml");
    start("rules");
    HANDLE *editor = open_in_editor(0);
    const char *content = save_through(*editor);
    assert_old_rules_stay();
    close_editor(editor);
    await_text(content);
}

TEST(a_bad_save_leaves_the_old_rules_until_it_is_mended) {
    save("rules/a.yaml");
    start("rules");
    write_file("rules/a.yaml", "chanels: {}\r\n");
    assert_old_rules_stay();
    await_text(save("rules/a.yaml"));
}

TEST(the_folder_or_one_above_may_be_renamed_and_come_back) {
    static const char *const folders[] = {"game/rules", "game"};
    save("game/rules/sub/a.yaml");
    start("game/rules");
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        move(folders[i], "aside");
        assert_old_rules_stay();
        move("aside", folders[i]);
        process_await(server, "is in force again");
        await_text(save("game/rules/sub/a.yaml"));
    }
}

TEST(the_folder_may_be_removed_and_made_again) {
    save("game/rules/sub/a.yaml");
    start("game/rules");
    UNTIL(system_remove_tree("game")) Sleep(5);
    assert_old_rules_stay();
    await_text(save("game/rules/sub/a.yaml"));
    await_text(save("game/rules/sub/a.yaml"));
}

static void close_client(void *flow) {
    gf_close(flow);
}

TEST(a_game_that_hosts_reloads_too) {
    gf_client *flow;
    save("règles/sub/a.yaml");
    const gf_host_options host = {.config_dir = "règles", .listen = "socket"};
    assert_int_equal(gf_open_hosted(&(gf_options){.timeout_ms = 30000}, &host, &flow), GF_OK);
    defer(close_client, flow);
    peer = peer_connect("socket");
    await_text(save("règles/sub/a.yaml"));
}

RUN_TESTS(CASE(a_save_is_seen_in_subfolders_both_old_and_new), CASE(a_save_by_renaming_is_seen_each_time),
          CASE(saves_are_seen_while_an_editor_keeps_the_file_open),
          CASE(a_file_that_an_editor_lets_no_one_read_is_applied_once_it_lets_go),
          CASE(a_bad_save_leaves_the_old_rules_until_it_is_mended),
          CASE(the_folder_or_one_above_may_be_renamed_and_come_back),
          CASE(the_folder_may_be_removed_and_made_again), CASE(a_game_that_hosts_reloads_too))
