/* The checks behind `make lint-layers`, on small trees with a fault planted. */
#include "tests/support/process.h"

static const char *check_includes(int status, const char *file, const char *content) {
    write_file("table", "everywhere <stdio.h>\n"
                        "low <sys/*>\n"
                        "middle low\n"
                        "high middle\n"
                        "     side/door.h\n"
                        "high/cellar low\n"
                        "side\n");
    run(0, "rm -rf low middle high side && mkdir low middle high side && "
           "touch low/a.h middle/b.h high/c.h side/door.h side/wall.h");
    write_file(file, content);
    return run(status, text("'%s' table %s", source_path("tools/scripts/check-includes"), file));
}

TEST(a_folder_may_include_itself_what_it_names_and_what_those_name) {
    const char *content = "#include \"c.h\"\n#include \"middle/b.h\"\n#include \"low/a.h\"\n"
                          "#include \"side/door.h\"\n#include <stdio.h>\n";
    assert_string_equal(check_includes(0, "high/x.c", content), "");
    assert_string_equal(check_includes(0, "low/x.c", "#include <sys/stat.h>\n"), "");
}

TEST(an_include_against_the_table_is_named_however_it_is_written) {
    static const char *const cases[][3] = {
        {"low/x.c", "\n#include \"high/c.h\"", "low/x.c:2: low may not include high/c.h"},
        {"low/x.h", "#include \"high/c.h\"", "low/x.h:1: low may not include high/c.h"},
        {"low/x.c", "#include <high/c.h>", "may not include high/c.h"},
        {"low/x.c", " /* a */ # /* b */ include\"high/c.h\"", "may not include high/c.h"},
        {"low/x.c", "#include \"../high/c.h\"", "as a path from the root"},
        {"low/x.c", "#include <low/../high/c.h>", "as a path from the root"},
        {"low/x.c", "#include HIGH", "must spell out its file"},
        {"middle/x.c", "#include <sys/stat.h>", "middle may not include <sys/stat.h>"},
        {"middle/x.c", "#include \"unistd.h\"", "middle may not include <unistd.h>"},
        {"high/x.c", "#include \"side/wall.h\"", "high may not include side/wall.h"},
        {"high/cellar.c", "#include \"c.h\"", "high/cellar may not include high/c.h"},
        {"low/new/x.c", "", "the folder low/new has no row"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(check_includes(1, cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(a_table_whose_rows_form_a_circle_is_refused) {
    write_file("table", "a b\nb a\n");
    write_file("a/x.c", "");
    assert_contains(run(1, text("'%s' table a/x.c", source_path("tools/scripts/check-includes"))),
                    "may include each other");
}

TEST(a_circle_of_calls_and_data_is_named_with_its_symbols) {
    const char *script = source_path("tools/scripts/check-circles");
    write_file("a.c", "int b(void); int limit = 1; int a(void) { return b(); }");
    write_file("b.c", "int c(void); int b(void) { return c(); }");
    write_file("c.c", "extern int limit; int c(void) { return limit; }");
    write_file("top.c", "int a(void); int top(void) { return a(); }");
    run(0, "cc -c a.c b.c c.c top.c");
    assert_string_equal(run(0, text("'%s' game top.o a.o b.o", script)), "");
    const char *said = run(1, text("'%s' game top.o a.o b.o c.o", script));
    assert_contains(said, "game has a circle");
    assert_contains(said, "a.c uses b.c: b\n");
    assert_contains(said, "b.c uses c.c: c\n");
    assert_contains(said, "c.c uses a.c: limit\n");
    assert_lacks(said, "top");
}

TEST(an_object_that_nm_cannot_read_fails_the_check) {
    write_file("a.o", "not an object");
    assert_contains(run(1, text("'%s' game a.o", source_path("tools/scripts/check-circles"))), "a.o");
}

RUN_TESTS(CASE(a_folder_may_include_itself_what_it_names_and_what_those_name),
          CASE(an_include_against_the_table_is_named_however_it_is_written),
          CASE(a_table_whose_rows_form_a_circle_is_refused),
          CASE(a_circle_of_calls_and_data_is_named_with_its_symbols),
          CASE(an_object_that_nm_cannot_read_fails_the_check))
