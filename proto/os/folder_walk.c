#include "proto/os/file.h"
#include "proto/os/folder.h"

struct walk {
    const struct walk_visitor *visitor;
    struct buffer path;
    size_t name_at;     /* in the path */
    struct buffer seen; /* the identity of each folder, so that links cannot lead in circles */
    bool stopped;
};

struct visit {
    struct walk_entry entry;
    os_handle file;
};

static bool note_error(struct walk_entry *entry, os_error error) {
    if (error) entry->problem = os_error_text(error);
    return !error;
}

static bool read_entry(struct walk_entry *entry, char *into, size_t size, size_t *count) {
    os_handle *file = &((struct visit *)entry)->file;
    *count = 0;
    os_error error = handle_is_open(*file) ? 0 : file_open(entry->path, FILE_TO_READ, file);
    if (!error) error = file_read(*file, into, size, count);
    return note_error(entry, error);
}

static bool rewind_entry(struct walk_entry *entry) {
    os_handle file = ((struct visit *)entry)->file;
    return !handle_is_open(file) || note_error(entry, file_rewind(file));
}

/* Tells the visitor of what is at the walk's path. */
static enum walk_step tell(struct walk *walk, struct walk_entry entry) {
    entry.path = buffer_text(&walk->path);
    if (walk->path.failed) return WALK_STOP;
    entry.name = entry.depth ? entry.path + walk->name_at : "";
    entry.read = read_entry;
    entry.rewind = rewind_entry;
    struct visit visit = {.entry = entry};
    enum walk_step step = walk->visitor->visit(&visit.entry, walk->visitor->context);
    handle_close(&visit.file);
    if (step == WALK_STOP) walk->stopped = true;
    return step;
}

static bool is_first_visit(struct walk *walk, struct file_identity identity) {
    const struct file_identity *seen = BUFFER_ITEMS(&walk->seen, struct file_identity);
    for (size_t i = 0; i < BUFFER_COUNT(&walk->seen, struct file_identity); i++)
        if (file_identity_equal(seen[i], identity)) return false;
    buffer_add(&walk->seen, &identity, sizeof identity);
    return !walk->seen.failed;
}

static void look_at_path(struct walk *walk, int depth);

static void enter_folder(struct walk *walk, int depth) {
    if (tell(walk, (struct walk_entry){.kind = WALK_FOLDER, .depth = depth}) != WALK_ON) return;
    struct buffer names = {0};
    os_error error = folder_list(buffer_text(&walk->path), &names);
    if (error)
        tell(walk,
             (struct walk_entry){.kind = WALK_UNLISTED, .depth = depth, .problem = os_error_text(error)});
    size_t len = walk->path.len;
    for (size_t at = 0; !error && !walk->stopped && at < names.len; at += strlen(names.data + at) + 1) {
        if (walk->visitor->is_hidden(names.data + at)) continue;
        buffer_printf(&walk->path, "/%s", names.data + at);
        look_at_path(walk, depth + 1);
        walk->path.len = len;
    }
    buffer_free(&names);
}

static void look_at_path(struct walk *walk, int depth) {
    struct file_status status;
    os_error error = file_look(buffer_text(&walk->path), &status);
    if (error)
        tell(walk,
             (struct walk_entry){.kind = WALK_UNKNOWN, .depth = depth, .problem = os_error_text(error)});
    else if (status.kind == FILE_IS_REGULAR)
        tell(walk, (struct walk_entry){.kind = WALK_FILE, .depth = depth, .size = (uint64_t)status.size});
    else if (status.kind != FILE_IS_FOLDER)
        tell(walk, (struct walk_entry){.kind = WALK_SPECIAL, .depth = depth});
    else if (is_first_visit(walk, status.identity))
        enter_folder(walk, depth);
}

bool folder_walk(const char *top, const struct walk_visitor *visitor) {
    struct walk walk = {.visitor = visitor, .name_at = strlen(top) + 1};
    buffer_add_text(&walk.path, top);
    look_at_path(&walk, 0);
    bool had_memory = !walk.path.failed && !walk.seen.failed;
    buffer_free(&walk.path);
    buffer_free(&walk.seen);
    return had_memory;
}
