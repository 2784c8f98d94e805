#include "tests/compat/release.h"

const char *release_path(const char *name) {
    const char *folder = getenv("RELEASE");
    if (!folder) STOP("RELEASE is not set. Run this test with 'make compat'.");
    return text("%s/%s", folder, name);
}

struct process *release_daemon_start(const char *flags) {
    struct process *daemon =
        process_start(text("exec '%s' --socket socket --db db %s", release_path("bin/gameflowd"), flags));
    process_await(daemon, "ready\n");
    return daemon;
}

const char *release_cli(const char *words) {
    return run(0, text("'%s' %s", release_path("bin/gameflow"), words));
}

static const char *find_loss(const char *path, doc then, doc today);

static const char *find_lost_warning(const char *path, doc then, doc today) {
    for (size_t i = 0; i < object_count(then); i++) {
        doc warning = object_at(then, i);
        bool found = false;
        for (size_t j = 0; !found && j < object_count(today); j++)
            found = !find_loss(path, warning, object_at(today, j));
        if (!found) return text("%s has lost %s", path, json(warning));
    }
    return NULL;
}

static const char *find_loss_in_map(const char *path, doc then, doc today) {
    bool is_diagnostic = object_get(then, "severity") != NULL;
    for (size_t i = 0; i < then->via.map.size; i++) {
        const msgpack_object_kv *entry = &then->via.map.ptr[i];
        const char *key = text("%.*s", SLICE_ARG(object_text(&entry->key)));
        if (is_diagnostic && strcmp(key, "message") == 0) continue;
        const char *place = text("%s.%s", path, key), *loss;
        if (strcmp(key, "diagnostics") == 0 || strcmp(key, "warnings") == 0)
            loss = find_lost_warning(place, &entry->val, object_get(today, key));
        else
            loss = find_loss(place, &entry->val, object_get(today, key));
        if (loss) return loss;
    }
    return NULL;
}

/* Describes the first difference that matters, or gives NULL. */
static const char *find_loss(const char *path, doc then, doc today) {
    if (object_is_map(then) && object_is_map(today)) return find_loss_in_map(path, then, today);
    if (object_is_array(then) && object_is_array(today)) {
        if (object_count(then) != object_count(today))
            return text("%s had %zu items, and has %zu", path, object_count(then), object_count(today));
        const char *loss = NULL;
        for (size_t i = 0; !loss && i < object_count(then); i++)
            loss = find_loss(text("%s.%zu", path, i), object_at(then, i), object_at(today, i));
        return loss;
    }
    if (strcmp(json(then), json(today)) == 0) return NULL;
    return text("%s was %.400s, and is %.400s", path, json(then), json(today));
}

void assert_still_said(const char *question, doc then, doc today) {
    const char *loss = find_loss("answer", then, today);
    if (loss) STOP("%s: %s", question, loss);
}

static char **answer_lines(const char *program, int status, const char *words) {
    run(status, text("'%s' --json %s >answer.json", program, words));
    return split(read_file("answer.json").ptr, "\n");
}

void assert_same_cli_answer(int status, const char *words) {
    char **then = answer_lines(release_path("bin/gameflow"), status, words);
    char **today = answer_lines(build_path("bin/gameflow"), status, words);
    for (; *then && *today; then++, today++) assert_still_said(words, parse(*then), parse(*today));
    if (*then) STOP("%s: this line is gone: %.400s", words, *then);
    if (*today) STOP("%s: this line is new: %.400s", words, *today);
}
