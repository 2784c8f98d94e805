/* The CLI, from a folder with a space and an accent, on paths with backslashes and a drive letter. */
#include "tests/support/files.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <unistd.h>

struct step {
    int status;
    const char *words; /* "@" stands for the absolute path of the folder "Mes données 日本" */
    const char *says;
};

static const struct step tour[] = {
    {0, "init '@\\départ'", "départ"},
    {0, "check 'Mes données 日本\\départ' --strict --junit '@\\check.xml'", "No problems"},
    {0, "prove '@\\départ\\'", "combinations"},
    {0, "tags '@\\règles'", "PGX.Flow.UI.HUD"},
    {0, "graph '@\\règles\\flow.yaml' Global", "digraph"},
    {0, "codegen '@/règles'", "TAG_GLOBAL_IN_GAME_PAUSED"},
    {0, "apply '@\\règles'", "Revision 1"},
    {0, "config export '@\\copie\\sous'", "files"},
    {0, "check '@\\copie'", "0 errors"},
    {0, "rules Global", "flow.yaml:6"},
    {0, "allowed Global", "Loading"},
    {1, "canchange Global GameOver", "cannot go"},
    {1, "set Global GameOver", "cannot go"},
    {0, "refusals", "GameOver"},
    {0, "set Global Loading --source 'Zoë \"日本\"'", "MainMenu -> Loading"},
    {0, "get Global", "PGX.Flow.Global.Loading\n"},
    {0, "save '@\\partie é.json'", "partie é.json"},
    {0, "batch Global=InGame.Playing UI=HUD", ""},
    {0, "wait Global=InGame UI=HUD", ""},
    {0, "set UI Paused --push", "stack [HUD]"},
    {0, "back UI", "Paused -> HUD"},
    {0, "revert UI", "HUD -> Paused"},
    {0, "goto Global=GameOver", "GameOver"},
    {0, "mark 'la porte était fermée'", ""},
    {0, "history", "la porte était fermée"},
    {0, "history --json", "\"source\":\"Zoë \\\"日本\\\"\""},
    {0, "history --csv --since 1h", "\xef\xbb\xbf"},
    {0, "watch --after 0 --limit 3", "Loading"},
    {0, "status --at 3", "Loading"},
    {0, "export '@\\bogue é.gfrec'", "bogue é.gfrec"},
    {2, "export '@\\BOGUE É.gfrec'", "--force"},
    {0, "export '@\\bogue é.gfrec' --force", "bogue é.gfrec"},
    {0, "status --db '@\\bogue é.gfrec'", "GameOver"},
    {0, "verify --config '@\\règles' '@' --junit '@\\verify.xml'", "1 recording"},
    {0, "stats Global '@\\'", "InGame.Playing"},
    {0, "trace '@\\trace é.json'", "trace é.json"},
    {0, "replay '@\\bogue é.gfrec' --speed max", ""},
    {0, "get Global --instance replay", "GameOver"},
    {0, "restore '@\\partie é.json'", "Loading"},
    {1, "diff '@\\bogue é.gfrec' 1", "Loading"},
    {0, "reset --label deuxième", ""},
    {0, "runs", "deuxième"},
    {0, "instances", "replay"},
    {0, "clients", "cli"},
    {0, "assets", "Hero"},
    {0, "resolve Pawn --level Sky", "Drone"},
    {0, "construct Character --role server", "Health"},
    {0, "world", "world"},
    {0, "backup '@\\copie é.db'", "copie é.db"},
    {0, "prune --keep-events 1", ""},
    {0, "restore-backup '@\\copie é.db' --to '@\\autre é.db'", "autre é.db"},
    {0, "restore-backup '@\\copie é.db' --to '@\\autre é.db' --json", "\"kept\":\"C:"},
    {0, "history --run 1 --db '@\\autre é.db'", "GameOver"},
    {0, "run --config '@\\règles' --record-dir '@\\nuit' -- gameflow set Global Credits", "Credits"},
    {0, "get Global --db '@\\nuit\\default-run1.gfrec'", "Credits"},
    {0, "inspect --help", "--no-open"},
    {2, "publish --nats nats://127.0.0.1:1 --once", "Run it on Linux"},
    {2, "collect --nats nats://127.0.0.1:1 '@\\nuit'", "Run it on Linux"},
    {0, "completion powershell", "Register-ArgumentCompleter"},
};

static const char *with_folder(const char *words) {
    const char *mark = strchr(words, '@');
    if (!mark) return words;
    return text("%.*s%s%s", (int)(mark - words), words, files_path("Mes données 日本"),
                with_folder(mark + 1));
}

TEST(each_command_does_its_work) {
    assert_contains(files_path("x"), ":\\");
    files_copy(text("%s/flow.yaml", GAME_CONFIG), with_folder("@\\règles\\flow.yaml"));
    files_copy(text("%s/actors.yaml", GAME_CONFIG), with_folder("@\\règles\\sous\\actors.yaml"));
    daemon_start("");
    for (size_t i = 0; i < COUNT_OF(tour); i++)
        assert_contains(run(tour[i].status, text("gameflow %s", with_folder(tour[i].words))), tour[i].says);
    assert_contains(read_file(with_folder("@\\verify.xml")).ptr, "bogue é.gfrec");
    assert_contains(read_file(with_folder("@\\trace é.json")).ptr, "traceEvents");
    assert_true(file_exists(with_folder("@\\copie\\sous\\sous\\actors.yaml")));
}

static bool is_toured(const char *command) {
    for (size_t i = 0; i < COUNT_OF(tour); i++)
        if (strcmp(split(tour[i].words, " ")[0], command) == 0) return true;
    return false;
}

TEST(the_tour_has_each_command_that_the_help_lists) {
    int commands = 0;
    for (char **line = split(run(0, "gameflow --help"), "\n"); *line; line++) {
        if (strspn(*line, " ") != 2 || (*line)[2] < 'a' || (*line)[2] > 'z') continue;
        if (strstr(*line, "  gameflow ") == *line) continue; /* an example */
        if (!is_toured(split(*line, " ")[0])) STOP("the tour lacks:%s", *line);
        commands++;
    }
    assert_true(commands > 30);
}

TEST(a_mistake_is_shown_at_its_file_and_in_no_colour_when_redirected) {
    write_file("règles\\é.yaml", "channels:\r\n  Globl: {}\r\n");
    const char *said = run(1, "gameflow check .\\règles");
    assert_contains(said, "é.yaml:2:3: error");
    assert_lacks(said, "\x1b");
    assert_contains(run(2, "gameflow status --db 'C:\\absent é\\x.db'"), "absent é");
}

TEST(a_recording_may_name_its_run_after_a_drive_letter) {
    run(0, "gameflow run --record a.gfrec -- gameflow set AI Chase");
    run(0, text("gameflow diff '%s@1' .\\a.gfrec", files_path("a.gfrec")));
}

TEST(run_passes_on_words_and_the_status) {
    run(0, "gameflow run --record a.gfrec -- gameflow mark 'a \"b\" é\\'");
    assert_string_equal(query_file("a.gfrec", "SELECT text FROM markers"), "a \"b\" é\\");
    run(4, "gameflow run -- gameflow wait AI=Never --timeout 10ms");
    assert_contains(run(127, "gameflow run -- absent-game"), "absent-game");
}

TEST(a_save_is_read_from_standard_input) {
    daemon_start("");
    run(0, "gameflow set AI Saved");
    const char *save = run(0, "gameflow save -");
    run(0, "gameflow set AI Later");
    struct process *restore = process_start("gameflow restore -");
    assert_int_equal(write(restore->input, save, (unsigned)strlen(save)), strlen(save));
    assert_int_equal(process_end(restore, 0), 0);
    assert_contains(run(0, "gameflow get AI"), "Saved");
}

TEST(watch_prints_at_once_and_ends_on_ctrl_c) {
    daemon_start("");
    run(0, "gameflow set AI First");
    struct process *watch = process_start("gameflow watch --after 0");
    process_await(watch, "First");
    run(0, "gameflow set AI Second");
    process_await(watch, "Second");
    assert_int_equal(process_end(watch, SIGINT), 0);
}

TEST(the_inspector_serves_a_recording_and_ends_on_ctrl_c) {
    run(0, "gameflow run --record 'bogue é.gfrec' -- gameflow set AI Chase");
    struct process *inspector =
        process_start(text("gameflow-inspector --no-open --db '%s'", files_path("bogue é.gfrec")));
    const char *url = split(strstr(process_await(inspector, "Ctrl-C"), "127.0.0.1"), "\n")[0];
    const char *host = split(url, "/")[0];
    static const char *const pages[][2] = {{"", "<html"}, {"api/status", "AI.Chase"}};
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        struct peer *browser = peer_connect(text("tcp://%s", host));
        send_bytes(browser, slice_of(text("GET %s%s HTTP/1.0\r\nHost: %s\r\n\r\n", url + strlen(host),
                                          pages[i][0], host)));
        assert_contains(peer_read_to_end(browser), pages[i][1]);
    }
    assert_int_equal(process_end(inspector, SIGINT), 0);
}

RUN_TESTS(CASE(each_command_does_its_work), CASE(the_tour_has_each_command_that_the_help_lists),
          CASE(a_mistake_is_shown_at_its_file_and_in_no_colour_when_redirected),
          CASE(a_recording_may_name_its_run_after_a_drive_letter), CASE(run_passes_on_words_and_the_status),
          CASE(a_save_is_read_from_standard_input), CASE(watch_prints_at_once_and_ends_on_ctrl_c),
          CASE(the_inspector_serves_a_recording_and_ends_on_ctrl_c))
