/* cmocka, and what every test gets: its own scratch folder as the current one, and memory and processes that
 * end with it. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
/* cmocka needs the four above first. */
#include "proto/base/buffer.h"
#include "proto/base/limits.h"
#include "proto/os/clock.h"
#include "tests/support/system.h"
#include <cmocka.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define TEST(name) static void name(__attribute__((unused)) void **unused_state)
#define CASE(name) cmocka_unit_test_setup_teardown(name, check_begin, check_end)
#define RUN_TESTS(...)                                                                                       \
    int main(void) {                                                                                         \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                                     \
        return cmocka_run_group_tests(tests, NULL, NULL);                                                    \
    }

int check_begin(void **state);
int check_end(void **state);

/* Begins a test that cannot apply on Windows. There it is skipped, with its name and this reason. */
#define POSIX_ONLY(reason) check_posix(__func__, reason)
void check_posix(const char *test, const char *reason);

/* Runs when the test ends, last first. */
void defer(void (*undo)(void *), void *context);

/* Zeroed, and freed when the test ends. */
void *scratch_memory(size_t size);
char *text(const char *format, ...) PRINTF_LIKE(1, 2);
char *repeat(const char *piece, size_t times);
/* The parts between any of the separators, ending with NULL. The test fails if there are none. */
char **split(const char *whole, const char *separators);

/* Absolute paths: in the checkout, and in the build folder. */
const char *source_path(const char *name);
const char *build_path(const char *name);
#define GAME_CONFIG source_path("tests/fixtures/game")

/* Makes the folders too. */
void write_bytes(const char *path, slice bytes);
void write_file(const char *path, const char *content);
/* Ends in NUL. Empty if there is no such file. */
slice read_file(const char *path);

/* Seeded afresh for each test, from SEED or 1. */
unsigned pick(unsigned below);
#define PICK(array) ((array)[pick(COUNT_OF(array))])

/* Fails the test once it has been waiting too long. For loops that wait on something. */
int64_t deadline_from_now(void);
void assert_in_time(int64_t deadline_us);
#define UNTIL(condition) for (int64_t deadline = deadline_from_now(); !(condition); assert_in_time(deadline))

/* Unlike fail_msg, this is known not to return. */
#define STOP(...)                                                                                            \
    do {                                                                                                     \
        fail_msg("%s", text(__VA_ARGS__));                                                                   \
        abort();                                                                                             \
    } while (0)

void check_text(const char *whole, const char *part, bool wanted, const char *file, int line);
#define assert_contains(whole, part) check_text(whole, part, true, __FILE__, __LINE__)
#define assert_lacks(whole, part) check_text(whole, part, false, __FILE__, __LINE__)

/* Both bounds are included. cmocka's own range checks differ between its versions. */
void check_between(int64_t value, int64_t least, int64_t most, const char *file, int line);
#define assert_between(value, least, most)                                                                   \
    check_between((int64_t)(value), (int64_t)(least), (int64_t)(most), __FILE__, __LINE__)

#endif
