/* The daemon follows its --config path, whatever happens to it or above it. */
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <unistd.h>

#define REFUSED "The old rules stay in force"

static struct process *server;
static struct peer *peer;
static const char *saved; /* the file that the daemon reads, by the path that it was given */
static int saves;

static const char *here(void) {
    return getcwd(scratch_memory(4096), 4096);
}

static const char *daemon_command(const char *config) {
    return text("exec gameflowd --socket %s/socket --db :memory: --config %s", here(), config);
}

static void start_by(const char *command, const char *file) {
    server = process_start(command);
    process_await(server, "ready\n");
    peer = peer_connect("socket");
    call(peer, "set", "[AI, Start]");
    saved = file;
}

static void start(const char *config) {
    start_by(daemon_command(config), text("%s/a.yaml", config));
}

/* Each text is new, and forbids every transition. */
static void save(const char *file) {
    write_file(file, text("channels: {AI: {rules: {'*': {allow: Start}}}} # %d", ++saves));
}

static void await_text(const char *content) {
    const char *wanted = text("%s", content);
    UNTIL(strcmp(text_at(call(peer, "config_get", "[]"), "files.0.text"), wanted) == 0 &&
          object_bool(at(call(peer, "config_status", "[]"), "ok")))
    usleep(5000);
}

/* What is there comes into force, and so does a save after that. */
static void assert_follows(void) {
    await_text(read_file(saved).ptr);
    save(saved);
    await_text(read_file(saved).ptr);
}

static void change(const char *command) {
    run(0, command);
    assert_follows();
}

static void take_away(const char *command) {
    run(0, command);
    process_await(server, REFUSED);
    assert_matches(call(peer, "set", "[AI, Other]"), "{reason: not_allowed}");
}

/* Several tests need limits and mounts of their own. */
static void need_namespaces(void) {
    if (process_end(
            process_start(
                "unshare -Urm sh -c 'mount --bind . . && echo 1 > /proc/sys/user/max_inotify_watches'"),
            0) != 0)
        skip();
}

static const char *beside_the_daemon(const char *command) {
    return text("nsenter -t %d -U -m --preserve-credentials sh -c 'cd %s && %s'", (int)server->id, here(),
                command);
}

TEST(a_folder_above_may_be_removed_and_come_back_a_level_at_a_time) {
    save("project/game/rules/a.yaml");
    start("project/game/rules");
    take_away("cp -r project copy && rm -r project");
    assert_contains(run(0, "gameflow status"), "project/game/rules cannot be read: No such file");
    take_away("mkdir project");
    take_away("mkdir project/game");
    take_away("mkdir project/game/rules");
    change("cp copy/game/rules/a.yaml project/game/rules");
    process_await(server, "is in force again");
    take_away("rm -r project/game && touch project/game");
    change("rm project/game && cp -r copy/game project");
}

TEST(each_folder_on_the_path_may_be_renamed_or_replaced) {
    static const char *const levels[][2] = {{"a", "b/c/"}, {"a/b", "c/"}, {"a/b/c", ""}};
    save("a/b/c/a.yaml");
    start("a/b/c");
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        const char *folder = levels[i][0];
        take_away(text("mv %s aside", folder));
        change(text("mv aside %s", folder));
        save(text("new/%sa.yaml", levels[i][1]));
        change(text("mv %s old%zu && mv new %s", folder, i, folder));
    }
}

TEST(a_folder_that_a_shell_stands_in_may_be_removed) {
    save("game/rules/a.yaml");
    start("game/rules");
    process_await(process_start("cd game && echo in && exec cat"), "in");
    process_await(process_start("cd game/rules && echo in && exec cat"), "in");
    take_away("rm game/rules/a.yaml");
    take_away("rmdir game/rules");
    take_away("rmdir game");
    save(saved);
    assert_follows();
}

TEST(each_link_on_the_path_may_be_retargeted) {
    save("one/game/rules/a.yaml");
    save("two/game/rules/a.yaml");
    save("shared/rules/a.yaml");
    save("last/a.yaml");
    run(0, "mkdir links && ln -s ../one links/stable && ln -s \"$PWD/links/stable\" current");
    start("current/game/rules");
    change("ln -s ../two links/new && mv -T links/new links/stable");
    change("ln -sfn one current");
    change("rm -r one/game && ln -s ../shared one/game");
    change("rm -r shared/rules && ln -s ../last shared/rules");
    take_away("ln -sfn current current");
    take_away("ln -sfn later current");
    change("mv two later");
}

TEST(a_linked_file_is_followed_through_each_link_whatever_its_real_name) {
    save("store/v1/.flow.txt");
    save("store/v2/.flow.txt");
    run(0, "mkdir c && ln -s v1 store/now && ln -s store/now/.flow.txt hop && ln -s ../hop c/a.yaml");
    start("c");
    assert_follows();
    change("ln -sfn v2 store/now");
    save("draft");
    change("mv draft store/v2/.flow.txt");
    change("ln -sf store/v1/.flow.txt hop");
    take_away("mv store away");
    change("mv away store");
}

TEST(a_volume_swapped_as_kubernetes_does_it_is_followed) {
    save("c/..1/a.yaml");
    run(0, "ln -s ..1 c/..data && ln -s ..data/a.yaml c/a.yaml");
    start("c");
    save("c/..2/a.yaml");
    change("ln -s ..2 c/..new && mv -T c/..new c/..data && rm -r c/..1");
}

TEST(a_linked_subfolder_may_be_linked_before_it_exists) {
    save("c/z.yaml");
    start("c");
    run(0, "ln -s ../mods/pack c/pack.v2");
    run(4, "gameflow wait AI=Never --timeout 0.3");
    write_file(saved = "mods/pack/a.yaml", "channels: {UI: {initial: Menu}}");
    await_text(read_file(saved).ptr);
    write_file("new/pack/a.yaml", "channels: {UI: {initial: Other}}");
    run(0, "mv mods old && mv new mods");
    await_text(read_file(saved).ptr);
}

TEST(a_save_under_an_ending_that_an_editor_added_is_warned_of) {
    save("c/a.yaml");
    start("c");
    save("c/b.yaml.txt");
    process_await(server, "this file is not read");
}

TEST(a_relative_path_outlives_its_working_directory) {
    static const char *const paths[] = {"rules", "./rules/", "../game/rules"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        save("game/rules/a.yaml");
        start_by(text("cd game && %s", daemon_command(paths[i])), "game/rules/a.yaml");
        take_away("rm -r game");
        save(saved);
        assert_follows();
        assert_int_equal(process_end(server, SIGTERM), 0);
    }
}

TEST(a_working_directory_entered_through_a_link_follows_that_link) {
    save("one/a.yaml");
    save("two/a.yaml");
    run(0, "ln -s one current");
    start_by(text("cd current && export PWD && %s", daemon_command(".")), "current/a.yaml");
    change("ln -sfn two current");
}

TEST(a_save_whose_event_overflowed_the_queue_is_applied) {
    long most = strtol(read_file("/proc/sys/fs/inotify/max_queued_events").ptr, NULL, 10);
    if (most > 200000) skip();
    save("c/a.yaml");
    start("c");
    process_freeze(server);
    /* Two names, as equal events in a row count as one. */
    for (long i = 0; i <= most; i++) write_file(i % 2 ? "c/.one" : "c/.two", "");
    save(saved);
    kill(server->id, SIGCONT);
    assert_follows();
}

/* How often the loop's thread has gone to sleep, once it is asleep. */
static long sleeps(void) {
    const char *status, *label = "\nvoluntary_ctxt_switches:";
    UNTIL(strstr(status = read_file(text("/proc/%d/status", (int)server->id)).ptr, "(sleeping)"))
    usleep(1000);
    return strtol(strstr(status, label) + strlen(label), NULL, 10);
}

/* Mounts elsewhere on the machine do wake it, so one quiet spell is enough. */
static void assert_sleeps_through(const char *command) {
    long before = -1;
    UNTIL(before == sleeps()) {
        before = sleeps();
        run(0, text("%s; sleep 1.2", command));
    }
}

TEST(an_idle_daemon_sleeps_through_what_happens_beside_its_path) {
    save("a/b/c/a.yaml");
    start("a/b/c");
    take_away("mv a/b aside");
    assert_sleeps_through("echo more >> aside/c/a.yaml");
    change("mv aside a/b");
    assert_sleeps_through("touch x a/x && mv a/x a/y && rm x a/y && echo >> a/b/log && cat a/b/c/a.yaml");
}

TEST(without_enough_watches_it_reads_the_folder_until_there_are) {
    static const char *const limits[][2] = {{"watches", "1"}, {"instances", "0"}};
    need_namespaces();
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *limit = text("/proc/sys/user/max_inotify_%s", limits[i][0]);
        save("game/rules/a.yaml");
        start_by(text("exec unshare -Urm sh -c 'echo %s > %s && %s'", limits[i][1], limit,
                      daemon_command("game/rules")),
                 "game/rules/a.yaml");
        assert_contains(buffer_text(&server->said), text("fs.inotify.max_user_%s", limits[i][0]));
        take_away("rm -r game");
        run(4, "gameflow wait AI=Never --timeout 1.3");
        save(saved);
        await_text(read_file(saved).ptr);
        run(0, beside_the_daemon(text("echo 100 > %s", limit)));
        const char *log = process_await(server, "is watched again");
        assert_lacks(strstr(log, REFUSED) + 1, REFUSED);
        assert_lacks(strstr(log, "Cannot watch") + 1, "Cannot watch");
        assert_follows();
        assert_sleeps_through("true");
        assert_int_equal(process_end(server, SIGTERM), 0);
    }
}

TEST(a_drive_may_be_mounted_on_the_path_and_taken_off) {
    need_namespaces();
    save("drive/rules/a.yaml");
    save("other/rules/a.yaml");
    start_by(text("exec unshare -Urm sh -c '%s'", daemon_command("drive/rules")), "other/rules/a.yaml");
    change(beside_the_daemon("mount --bind other drive"));
    saved = "drive/rules/a.yaml";
    change(beside_the_daemon("umount -l drive"));
}

RUN_TESTS(CASE(a_folder_above_may_be_removed_and_come_back_a_level_at_a_time),
          CASE(each_folder_on_the_path_may_be_renamed_or_replaced),
          CASE(a_folder_that_a_shell_stands_in_may_be_removed), CASE(each_link_on_the_path_may_be_retargeted),
          CASE(a_linked_file_is_followed_through_each_link_whatever_its_real_name),
          CASE(a_volume_swapped_as_kubernetes_does_it_is_followed),
          CASE(a_linked_subfolder_may_be_linked_before_it_exists),
          CASE(a_save_under_an_ending_that_an_editor_added_is_warned_of),
          CASE(a_relative_path_outlives_its_working_directory),
          CASE(a_working_directory_entered_through_a_link_follows_that_link),
          CASE(a_save_whose_event_overflowed_the_queue_is_applied),
          CASE(an_idle_daemon_sleeps_through_what_happens_beside_its_path),
          CASE(without_enough_watches_it_reads_the_folder_until_there_are),
          CASE(a_drive_may_be_mounted_on_the_path_and_taken_off))
