/* What a CMake project gets from the zip. This test is a Linux program, and cross-builds with MinGW. */
#include "tests/support/files.h"
#include "tests/support/process.h"

#define CMAKE "cmake -DCMAKE_SYSTEM_NAME=Windows \"-DCMAKE_PREFIX_PATH=$PWD/Game Flow\" "

static void unpack(void) {
    run(0, "cmake -E tar xf \"$WINDOWS_ZIP\" && mv gameflow-*-x64 'Game Flow'");
}

TEST(the_zip_has_its_own_programs_whatever_else_was_built) {
    unpack();
    assert_string_equal(run(0, "LC_ALL=C ls 'Game Flow/bin'"),
                        "example-game.exe\ngameflow-embed.dll\ngameflow-host.dll\ngameflow-inspector.exe\n"
                        "gameflow.dll\ngameflow.exe\ngameflowd.exe\n");
}

TEST(the_zips_cpp_example_builds_and_runs_on_its_own) {
    unpack();
    run(0, CMAKE "-S 'Game Flow/examples/cmake' -B out -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++ && "
                 "cmake --build out && rm -r 'Game Flow'");
    const char *said = run(0, "wine out/game.exe");
    assert_contains(said, "Global cannot go from MainMenu to InGame");
    assert_contains(said, "PGX.Flow.Global.Loading\r\nPGX.Flow.Global.InGame\r\n");
}

TEST(each_target_brings_its_own_dll) {
    unpack();
    run(0, text(CMAKE "-S '%s' -B out -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc && cmake --build out",
                source_path("tests/cmake")));
    assert_string_equal(
        run(0, "echo out/*/*.dll"),
        "out/game/gameflow-embed.dll out/hosted/gameflow-host.dll out/minimal/gameflow.dll\n");
    assert_contains(run(0, "wine 'Game Flow/bin/gameflow.exe' run -- out/minimal/minimal.exe"), "loading: 1");
}

TEST(a_compiler_other_than_mingw_gets_msvcs_import_library) {
    unpack();
    write_file("probe/CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(probe NONE)\n"
                                       "find_package(gameflow REQUIRED)\n"
                                       "get_target_property(library gameflow::host IMPORTED_IMPLIB)\n"
                                       "file(COPY ${library} DESTINATION .)\n");
    run(0, CMAKE "-S probe -B out && test -s out/gameflow-host.lib");
    assert_contains(run(1, CMAKE "-S probe -B narrow -DCMAKE_SIZEOF_VOID_P=4"), "(64-bit)");
    assert_contains(run(1, "cmake -S probe -B linux \"-DCMAKE_PREFIX_PATH=$PWD/Game Flow\" >said 2>&1; "
                           "status=$?; tr -s ' \\n' ' ' <said; exit $status"),
                    "is not for Linux");
}

RUN_TESTS(CASE(the_zip_has_its_own_programs_whatever_else_was_built),
          CASE(the_zips_cpp_example_builds_and_runs_on_its_own), CASE(each_target_brings_its_own_dll),
          CASE(a_compiler_other_than_mingw_gets_msvcs_import_library))
