#include "tests/support/check.h"

#include "proto/os/folder.h"
#include "proto/os/path.h"
#include "proto/os/self.h"

#define PATIENCE_US (30 * SECOND_US)

struct deferred {
    void (*undo)(void *);
    void *context;
};

static struct buffer deferred, checkout, folder;
static uint64_t seed;

void defer(void (*undo)(void *), void *context) {
    buffer_add(&deferred, &(struct deferred){undo, context}, sizeof(struct deferred));
}

void *scratch_memory(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) abort();
    defer(free, memory);
    return memory;
}

char *text(const char *format, ...) {
    struct buffer made = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&made, format, arguments);
    va_end(arguments);
    buffer_text(&made);
    defer(free, made.data);
    return made.data;
}

char **split(const char *whole, const char *separators) {
    char **parts = scratch_memory((strlen(whole) + 1) * sizeof *parts);
    char *rest = text("%s", whole);
    size_t count = 0;
    while (*(rest += strspn(rest, separators))) {
        parts[count++] = rest;
        rest += strcspn(rest, separators);
        if (*rest) *rest++ = '\0';
    }
    if (!count) STOP("a list that should have items is empty");
    return parts;
}

char *repeat(const char *piece, size_t times) {
    size_t length = strlen(piece);
    char *made = scratch_memory(length * times + 1);
    for (size_t i = 0; i < times; i++) memcpy(made + i * length, piece, length + 1);
    return made;
}

const char *source_path(const char *name) {
    return text("%s/%s", buffer_text(&checkout), name);
}

const char *build_path(const char *name) {
    const char *build = self_variable("BUILD");
    return text("%s/%s", build ? build : source_path("build"), name);
}

int check_begin(void **state) {
    (void)state;
    static const char *const settings[] = {"GAMEFLOW_INSTANCE", "GAMEFLOW_TOKEN", "NO_COLOR", "MAKEFLAGS",
                                           "MAKELEVEL"};
    if (!checkout.len) path_add_resolved(&checkout, ".");
    buffer_clear(&folder);
    if (!system_make_scratch(&folder) || !system_enter(buffer_text(&folder))) return -1;
    for (size_t i = 0; i < COUNT_OF(settings); i++) system_set_variable(settings[i], NULL);
    /* So that even a default can reach nothing but this folder. */
    system_confine_defaults(buffer_text(&folder));
    system_set_variable("GAMEFLOW_ADDRESS", text("%s/socket", buffer_text(&folder)));
    seed = getenv("SEED") ? strtoull(getenv("SEED"), NULL, 10) : 1;
    return 0;
}

void check_posix(const char *test, const char *reason) {
    if (system_is_posix) return;
    print_message("[ LEFT OUT ] %s: %s\n", test, reason);
    skip();
}

int check_end(void **state) {
    (void)state;
    while (deferred.len) {
        deferred.len -= sizeof(struct deferred);
        struct deferred last =
            BUFFER_ITEMS(&deferred, struct deferred)[BUFFER_COUNT(&deferred, struct deferred)];
        last.undo(last.context);
    }
    return system_enter(buffer_text(&checkout)) && system_remove_tree(buffer_text(&folder)) ? 0 : -1;
}

void write_bytes(const char *path, slice bytes) {
    struct fault fault;
    FILE *file = folder_make_parents(path, FOLDER_FOR_OWNER, &fault) ? NULL : system_open(path, "wb");
    if (!file) STOP("cannot write %s", path);
    if (bytes.len) fwrite(bytes.ptr, 1, bytes.len, file);
    assert_int_equal(fclose(file), 0);
}

void write_file(const char *path, const char *content) {
    write_bytes(path, slice_of(content));
}

slice read_file(const char *path) {
    struct buffer content = {0};
    char block[65536];
    FILE *file = system_open(path, "rb");
    for (size_t count; file && (count = fread(block, 1, sizeof block, file));)
        buffer_add(&content, block, count);
    if (file) fclose(file);
    buffer_text(&content);
    defer(free, content.data);
    return buffer_slice(&content);
}

unsigned pick(unsigned below) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((seed >> 33) % below);
}

int64_t deadline_from_now(void) {
    return clock_steady_us() + PATIENCE_US;
}

void assert_in_time(int64_t deadline_us) {
    if (clock_steady_us() > deadline_us) STOP("what the test waited for did not happen");
}

void check_text(const char *whole, const char *part, bool wanted, const char *file, int line) {
    if ((strstr(whole, part) != NULL) == wanted) return;
    fprintf(stderr, "'%s' should%s be in:\n%.4000s\n", part, wanted ? "" : " not", whole);
    _fail(file, line);
}

void check_between(int64_t value, int64_t least, int64_t most, const char *file, int line) {
    if (value >= least && value <= most) return;
    fprintf(stderr, "%" PRId64 " should be from %" PRId64 " to %" PRId64 "\n", value, least, most);
    _fail(file, line);
}
