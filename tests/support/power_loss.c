#include "tests/support/power_loss.h"

#include "tests/support/files.h"
#include <assert.h>

#define SECTOR 512
#define MOST_FILES 64

/* A name that is deleted and made again is another file. Steps are counted from 0. */
struct file {
    const char *name;
    size_t created, deleted, synced; /* `deleted` is the cut if it was not */
    bool is_listed;
};

struct cut {
    const struct disk_step *steps;
    size_t count, folder_synced;
    enum power_loss loss;
    struct file files[MOST_FILES];
    size_t file_count;
};

struct disk_record disk_record_read(void) {
    slice rest = read_file(DISK_RECORD_FILE);
    struct buffer steps = {0};
    while (rest.len) {
        struct disk_step step = {.bytes = rest.ptr + sizeof step.operation};
        assert_true(rest.len >= sizeof step.operation);
        memcpy(&step.operation, rest.ptr, sizeof step.operation);
        size_t size = sizeof step.operation + (size_t)step.operation.size;
        assert_true(rest.len >= size);
        buffer_add(&steps, &step, sizeof step);
        rest = slice_from(rest, size);
    }
    defer(free, steps.data);
    assert_false(steps.failed);
    return (struct disk_record){BUFFER_ITEMS(&steps, struct disk_step),
                                BUFFER_COUNT(&steps, struct disk_step)};
}

static struct file *file_named(struct cut *cut, const char *name) {
    for (size_t i = 0; i < cut->file_count; i++)
        if (cut->files[i].deleted == cut->count && strcmp(cut->files[i].name, name) == 0)
            return &cut->files[i];
    return NULL;
}

static void find_files(struct cut *cut) {
    bool honest = cut->loss != LOSES_SOME_THOUGH_SYNCED;
    for (size_t i = 0; i < cut->count; i++) {
        const struct disk_operation *operation = &cut->steps[i].operation;
        struct file *file = file_named(cut, operation->file);
        if (operation->action == DISK_CREATE && !file) {
            assert_true(cut->file_count < MOST_FILES);
            cut->files[cut->file_count++] =
                (struct file){.name = operation->file, .created = i, .deleted = cut->count};
        }
        if (operation->action == DISK_DELETE && file) file->deleted = i;
        if (operation->action == DISK_SYNC && file && honest) file->synced = i;
        if (operation->action == DISK_SYNC_FOLDER) cut->folder_synced = i;
    }
}

static bool folder_keeps(const struct cut *cut, size_t step) {
    if (step == cut->count) return false;
    return step < cut->folder_synced || (cut->loss != LOSES_ALL && pick(2));
}

static void list_files(struct cut *cut) {
    for (size_t i = 0; i < cut->file_count; i++) {
        struct file *file = &cut->files[i];
        if (!folder_keeps(cut, file->created)) continue;
        for (size_t older = 0; older < i; older++)
            if (strcmp(cut->files[older].name, file->name) == 0) cut->files[older].is_listed = false;
        file->is_listed = !folder_keeps(cut, file->deleted);
    }
}

static void resize(struct buffer *content, size_t size) {
    if (size > content->len) {
        if (!buffer_reserve(content, size - content->len)) STOP("out of memory");
        memset(content->data + content->len, 0, size - content->len);
    }
    content->len = size;
}

/* `odds` is each sector's chance in a hundred. */
static void write_sectors(struct buffer *content, const struct disk_step *step, unsigned odds) {
    size_t start = (size_t)step->operation.offset, end = start + (size_t)step->operation.size;
    for (size_t at = start, next; at < end; at = next) {
        next = (at / SECTOR + 1) * SECTOR;
        if (next > end) next = end;
        if (pick(100) >= odds) continue;
        if (next > content->len) resize(content, next);
        assert(content->data);
        memcpy(content->data + at, step->bytes + (at - start), next - at);
    }
}

static void rebuild(const struct cut *cut, const struct file *file, struct buffer *content) {
    /* Each file has its own luck, so that one may be whole and the other far behind. */
    static const unsigned lucks[] = {0, 50, 90, 100};
    unsigned luck = cut->loss == LOSES_ALL ? 0 : PICK(lucks);
    for (size_t i = file->created; i < file->deleted; i++) {
        const struct disk_step *step = &cut->steps[i];
        if (strcmp(step->operation.file, file->name) != 0) continue;
        bool whole = i < file->synced || pick(100) < luck;
        if (step->operation.action == DISK_TRUNCATE && whole) resize(content, (size_t)step->operation.offset);
        if (step->operation.action != DISK_WRITE) continue;
        if (whole)
            write_sectors(content, step, 100);
        else if (pick(2))
            write_sectors(content, step, luck);
    }
}

void power_cut(struct disk_record record, size_t steps, enum power_loss loss, const char *folder) {
    assert_true(steps <= record.count);
    struct cut cut = {.steps = record.steps, .count = steps, .loss = loss};
    find_files(&cut);
    list_files(&cut);
    system_remove_tree(folder);
    files_make_folder(folder);
    for (size_t i = 0; i < cut.file_count; i++) {
        if (!cut.files[i].is_listed) continue;
        struct buffer content = {0};
        rebuild(&cut, &cut.files[i], &content);
        write_bytes(text("%s/%s", folder, cut.files[i].name), buffer_slice(&content));
        buffer_free(&content);
    }
}
