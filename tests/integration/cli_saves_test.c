/* gameflow save and restore, on real daemons. */
#include "tests/support/dungeon.h"

static void play(void) {
    run(0,
        "gameflow set Global Cave --data name=Gr\xc3\xbcn && gameflow set UI Bag && gameflow set UI Potion");
}

static void assert_as_played(const char *instance) {
    assert_matches(
        cli_json(text("get Global --instance %s", instance)),
        "{state: PGX.Flow.Global.Cave.Walk, previous: PGX.Flow.Global.Town, data: {name: Gr\xc3\xbcn}}");
    assert_matches(cli_json(text("get UI --instance %s", instance)),
                   "{state: PGX.Flow.UI.Potion, stack: [PGX.Flow.UI.Compass, PGX.Flow.UI.Bag]}");
}

TEST(a_save_goes_through_a_file_or_a_pipe_into_any_instance) {
    serve_dungeon();
    play();
    assert_string_equal(run(0, "gameflow save 'my save'"),
                        "Wrote my save. To go back to it: gameflow restore 'my save'\n");
    const char *said = cli_words(0, "restore 'my save' --instance filed");
    assert_contains(said, "UI: Map -> Potion (stack [Compass, Bag], goes on from T)\n");
    assert_lacks(said, "Cameras");
    assert_as_played("filed");
    run(0, "gameflow save - | gameflow restore - --instance piped");
    assert_as_played("piped");
    run(0, "gameflow set Global Town && gameflow export run.gfrec && gameflow reset");
    run(0, "gameflow save - --db run.gfrec --at 7 | gameflow restore -");
    assert_as_played("default");
    assert_matches(parse(run(0, "gameflow save - --at 3")), "{channels: {UI: {state: PGX.Flow.UI.Compass}}}");
    assert_matches(parse(text_at(cli_json("save -"), "save")), "{format: gameflow-save}");
}

TEST(a_save_that_fails_leaves_what_was_there) {
    serve_dungeon();
    play();
    run(0, "mkdir out && echo precious > out/slot");
    assert_contains(run(2, "gameflow save out/slot"), "--force");
    run(2, "gameflow save out/slot --force --instance defualt");
    run(2, "gameflow save out/slot --force --at soon");
    run(2, "ulimit -f 0; gameflow save out/slot --force");
    run(2, "gameflow save db --db db --force");
    assert_string_equal(run(0, "ls -A out; cat out/slot"), "slot\nprecious\n");
    run(0, "gameflow save out/slot --force && gameflow restore out/slot");
}

TEST(restore_takes_a_file_as_an_editor_or_a_game_left_it) {
    serve_dungeon();
    play();
    run(0, "gameflow save - | sed 's/,/,\\r\\n/g' > crlf");
    run(0, "{ printf '\\357\\273\\277'; cat crlf; } > marked; { cat crlf; printf '\\0'; } > ended");
    run(0, "iconv -f UTF-8 -t UTF-16LE marked > little; iconv -f UTF-8 -t UTF-16BE marked > big");
    for (char **name = split("crlf marked ended little big", " "); *name; name++) {
        run(0, text("gameflow restore %s --instance %s", *name, *name));
        assert_as_played(*name);
    }
}

TEST(restore_names_what_is_wrong_with_a_file) {
    serve_dungeon();
    play();
    run(0, "gameflow save good && gameflow backup copy && head -c 90 good > cut && : > empty && head -c "
           "3000000 /dev/zero > huge");
    run(0, "iconv -f UTF-8 -t UTF-16LE good > bare; iconv -f UTF-8 -t LATIN1 good > latin");
    static const char *const cases[][2] = {{"copy", "gameflow restore-backup FILE --to DB"},
                                           {"- < copy", "restore-backup"},
                                           {"copy --to db", "restore-backup"},
                                           {"cut", "cut: This is no save"},
                                           {"empty", "is empty"},
                                           {"huge", "2 MiB"},
                                           {"bare", "byte-order mark"},
                                           {"latin", "not UTF-8"},
                                           {"absent", "No such file"},
                                           {".", "directory"},
                                           {"good --channels UI,Camera", "Did you mean 'Cameras'"},
                                           {"good --channels ,", "names none"},
                                           {"good --db copy", "needs a daemon"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(run(2, text("gameflow restore %s", cases[i][0])), cases[i][1]);
    assert_matches(cli_json("status"), "{seq: 7}");
}

TEST(restore_covers_the_chosen_channels_and_obeys_conditions_unless_forced) {
    serve_dungeon();
    run(0, "gameflow set Global Cave && gameflow save cave && gameflow set Global Town");
    assert_contains(run(1, "gameflow restore cave --channels ui --dry-run"), "no (condition)");
    assert_string_equal(run(0, "gameflow restore cave --channels ui --force --dry-run"), "yes\n");
    assert_matches(cli_json("restore cave --dry-run --snapshot"),
                   "{code: success, seq: 7, snapshot: {seq: 7}}");
    assert_matches(cli_json("refusals"), "{total: 0}");
    assert_contains(run(1, "gameflow restore cave --channels ui"), "refused (condition)");
    assert_matches(cli_json("restore cave --channels ui --force"), "{seq: 8}");
    assert_string_equal(run(0, "gameflow get Global"), "PGX.Flow.Global.Town\n");
    assert_matches(cli_json("restore cave --channels Global,UI --channels AI"), "{seq: 11}");
    assert_string_equal(run(0, "gameflow restore cave --channels AI"), "AI: - -> -\n");
    assert_string_equal(run(0, "gameflow __complete restore cave --channels UI,Gl"), "UI,Global\n");
}

RUN_TESTS(CASE(a_save_goes_through_a_file_or_a_pipe_into_any_instance),
          CASE(a_save_that_fails_leaves_what_was_there),
          CASE(restore_takes_a_file_as_an_editor_or_a_game_left_it),
          CASE(restore_names_what_is_wrong_with_a_file),
          CASE(restore_covers_the_chosen_channels_and_obeys_conditions_unless_forced))
