/* What a game programmer gets from the source archive. */
#include "tests/support/process.h"

#define MAKE "make -s -j2 CFLAGS=-O0"

/* With the install moved, as its CMake files must hold no path of their own. */
static void check_cmake_projects(void) {
    run(0, "mv prefix 'moved prefix' && for project in client/examples/cmake tests/cmake; do "
           "cmake -S source/$project -B out/$project \"-DCMAKE_PREFIX_PATH=$PWD/moved prefix\" && "
           "cmake --build out/$project || exit; done");
    const char *said = run(0, "out/client/examples/cmake/game");
    assert_contains(said, "Global cannot go from MainMenu to InGame");
    assert_contains(said, "PGX.Flow.Global.Loading\nPGX.Flow.Global.InGame\n");
    assert_contains(run(0, "'moved prefix/bin/gameflow' run -- out/tests/cmake/minimal/minimal"),
                    "loading: 1");
    assert_contains(run(0, "out/tests/cmake/game/game --embedded source/client/examples/config </dev/null"),
                    "MainMenu");
    run(0, "mv 'moved prefix' prefix");
}

TEST(a_game_builds_and_runs_against_an_install_from_the_source_archive) {
    run(0, text("make -s -C '%s' dist BUILD=\"$PWD\" && tar xf gameflow-*.tar.gz && mv gameflow-*/ source",
                source_path("")));
    run(0, "env -u BUILD " MAKE
           " -C source install PREFIX=\"$PWD/prefix\" && cp source/client/examples/minimal.c game.c");
    const char *with_prefix = "export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig;";
    assert_string_equal(
        run(0,
            text("%s cc game.c $(pkg-config --cflags --libs gameflow) && prefix/bin/gameflow run -- ./a.out",
                 with_prefix)),
        "Global: PGX.Flow.Global.Loading\nloading: 1\n");
    assert_contains(
        run(0, text("%s cc source/client/examples/game.c $(pkg-config --cflags --libs gameflow-embed) && "
                    "./a.out --embedded source/client/examples/config </dev/null",
                    with_prefix)),
        "MainMenu");
    run(0, text("%s cc source/client/examples/hosted.c $(pkg-config --cflags --libs gameflow-host) -o hosted",
                with_prefix));
    struct process *hosted = process_start("exec ./hosted source/client/examples/config");
    process_await(hosted, "Listening on");
    run(0, "env -u GAMEFLOW_ADDRESS prefix/bin/gameflow goto Global=GameOver");
    assert_int_equal(process_end(hosted, 0), 0);
    run(0, "for how in 'cc -std=c99 -xc' 'c++ -std=c++11 -xc++'; do $how -pedantic -Wall -Wextra -Werror "
           "-fsyntax-only prefix/include/gameflow_host.h || exit; done");
    check_cmake_projects();
    assert_contains(read_file("prefix/share/man/man1/gameflow.1").ptr, ".SS verify");
    assert_contains(read_file("prefix/share/systemd/user/gameflowd.service").ptr, "/prefix/bin/gameflowd\n");
    assert_string_equal(run(0, "env -u BUILD " MAKE " -C source uninstall PREFIX=\"$PWD/prefix\" >/dev/null "
                               "&& find prefix ! -type d -o -name gameflow"),
                        "");
    if (!*run(0, "command -v dpkg-shlibdeps || true")) {
        puts("[  SKIPPED ] The Debian package, for want of dpkg-dev:");
        return;
    }
    const char *packed = run(0, "env -u BUILD " MAKE " -C source deb && dpkg-deb -c source/build/*.deb");
    assert_contains(packed, "./usr/lib/libgameflow.so.0 -> ");
    assert_contains(packed, "./usr/share/doc/gameflow/changelog.gz");
}

/* Into ./listing, and in no pipe, where the tool's failure would pass for an empty list. */
static const char *list_libraries(const char *command, const char *known_entry) {
    run(0, text("(cd '%s' && %s) >listing", build_path("lib"), command));
    const char *listing = read_file("listing").ptr;
    assert_contains(listing, known_entry);
    return listing;
}

TEST(the_libraries_export_only_their_own_names_and_need_only_what_they_should) {
    list_libraries("objdump -p libgameflow.so", "SONAME");
    assert_string_equal(run(0, "awk '/NEEDED|SONAME/ { sub(/\\.so.*/, \"\"); sub(/-?c$/, \"\"); print $2 }' "
                               "listing | sort | xargs"),
                        "lib libgameflow libmsgpack\n");
    assert_lacks(list_libraries("objdump -p libgameflow-embed.so", "libsqlite3"), "libuv");

    list_libraries("nm -D --defined-only libgameflow*.so && nm -g --defined-only *.a", "gf_poll");
    assert_string_equal(run(0, "awk 'NF == 3 { print substr($3, 1, 3) }' listing | sort -u"), "gf_\n");

    /* No thread, signal handler, printing or exit; and no variable. */
    list_libraries("nm -Du libgameflow.so", " free");
    run(1, "grep -E ' (pthread_create|sigaction|signal|f?puts|f?printf|exit|abort)(@|$)' listing");
    list_libraries("nm -Du libgameflow-embed.so", " free");
    run(1, "grep -E ' pthread_create(@|$)' listing");
    list_libraries("nm -Du libgameflow-host.so", " pthread_create");
    run(1, "grep -E ' (sigaction|signal|f?puts|f?printf|exit|umask|setrlimit|setenv|uv_queue_work)(@|$)' "
           "listing");
    list_libraries("objdump -t libgameflow.a", "gf_poll");
    run(1, "grep -E ' O \\.(bss|data)(\\.rel(\\.local)?)?\\s' listing");
}

TEST(the_demo_runs_to_its_end) {
    assert_contains(run(0, text("'%s' '%s'", source_path("tools/scripts/demo"), build_path("bin"))),
                    "The watcher missed nothing.");
}

RUN_TESTS(CASE(a_game_builds_and_runs_against_an_install_from_the_source_archive),
          CASE(the_libraries_export_only_their_own_names_and_need_only_what_they_should),
          CASE(the_demo_runs_to_its_end))
