/* Programs that were built with the release, on today's libraries. */
#include "tests/compat/release.h"

#define EXAMPLE_CONFIG release_path("source/client/examples/config")

/* Compiles and links with the release alone, and returns the command that runs it on today's library. */
static const char *example_on_todays_library(const char *name, const char *library) {
    run(0, text("cc '%s/%s.c' -I'%s' -L'%s' -l%s -o %s", release_path("source/client/examples"), name,
                release_path("include"), release_path("lib"), library, name));
    const char *on_todays = text("env LD_LIBRARY_PATH='%s' LD_BIND_NOW=1", build_path("lib"));
    assert_contains(run(0, text("%s ldd ./%s", on_todays, name)),
                    text("=> %s/lib%s.so", build_path("lib"), library));
    return text("exec %s ./%s", on_todays, name);
}

static void press(struct process *game, const char *key, const char *then_shown) {
    assert_int_equal(dprintf(game->input, "%s", key), 1);
    process_await(game, then_shown);
}

static void play_to_a_pause(struct process *game) {
    process_await(game, "MainMenu");
    press(game, " ", "InGame.Playing");
    press(game, "p", "InGame.Paused");
    process_await(game, "ghosts 3"); /* the speed that the ghost's asset gives */
}

TEST(its_minimal_example_runs) {
    daemon_start("");
    assert_string_equal(run(0, example_on_todays_library("minimal", "gameflow")),
                        "Global: PGX.Flow.Global.Loading\nloading: 1\n");
}

TEST(its_game_plays_embedded_and_on_a_daemon_where_its_music_follows) {
    const char *command = example_on_todays_library("game", "gameflow-embed");
    struct process *game = process_start(text("%s --embedded '%s'", command, EXAMPLE_CONFIG));
    play_to_a_pause(game);
    assert_int_equal(process_end(game, 0), 0);

    daemon_start(text("--config '%s'", EXAMPLE_CONFIG));
    struct process *music = process_start(example_on_todays_library("music", "gameflow"));
    process_await(music, "the menu theme\n");
    game = process_start(command);
    play_to_a_pause(game);
    process_await(music, "the chase theme, muffled\n");
    assert_int_equal(process_end(game, 0), 0);
}

TEST(no_exported_name_is_gone) {
    static const struct {
        const char *file, *flag;
    } libraries[] = {{"libgameflow.so", "-D"},
                     {"libgameflow-embed.so", "-D"},
                     {"libgameflow.a", "-g"},
                     {"libgameflow-embed.a", "-g"}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        const char *nm = text("nm --defined-only %s", libraries[i].flag), *file = libraries[i].file;
        const char *today = run(0, text("%s '%s/%s'", nm, build_path("lib"), file));
        const char *then = run(0, text("%s '%s/%s'", nm, release_path("lib"), file));
        assert_contains(then, " gf_poll\n");
        for (char **word = split(then, " \n"); *word; word++)
            if (strncmp(*word, "gf_", 3) == 0 && !strstr(today, text(" %s\n", *word)))
                STOP("%s has lost %s", file, *word);
    }
}

TEST(structs_keep_their_layout_enums_their_values_and_functions_their_types) {
    const char *then = release_path("include"), *today = source_path("client/include");
    run(0, text("cc -E -P '%s/gameflow_embed.h' -o release.i", then));
    run(0, text("cc -E -P '%s/gameflow_embed.h' -o today.i", today));
    const char *fixed =
        run(0, text("awk '/It never grows/ { getline; printf \"%%s \", $3 }' '%s'/gameflow*.h", then));
    assert_contains(fixed, "gf_step");
    run(0, text("awk -v fixed='%s' -f '%s' release.i today.i >same.c", fixed,
                source_path("tests/compat/header.awk")));
    run(0, text("cc -std=c11 -fsyntax-only -w -I'%s' same.c", today));

    const char *macros = run(0, text("cc -E -dM '%s/gameflow_embed.h'", today));
    for (char **line = split(run(0, text("cc -E -dM '%s/gameflow_embed.h'", then)), "\n"); *line; line++)
        if (strstr(*line, "#define GF_") && !strstr(macros, text("%s\n", *line)))
            STOP("this has changed: %s", *line);
}

RUN_TESTS(CASE(its_minimal_example_runs),
          CASE(its_game_plays_embedded_and_on_a_daemon_where_its_music_follows),
          CASE(no_exported_name_is_gone),
          CASE(structs_keep_their_layout_enums_their_values_and_functions_their_types))
