#include "tests/support/files.h"

#include "proto/os/folder.h"
#include "proto/os/path.h"

const char *files_path(const char *name) {
    struct buffer path = {0};
    assert_int_equal(path_add_absolute(&path, name), 0);
    const char *kept = text("%s", buffer_text(&path));
    buffer_free(&path);
    return kept;
}

const char *files_named(const char *beginning) {
    struct buffer names = {0};
    assert_int_equal(folder_list(".", &names), 0);
    const char *lines = "";
    for (size_t at = 0; at < names.len; at += strlen(names.data + at) + 1)
        if (slice_begins(slice_of(names.data + at), beginning))
            lines = text("%s%s\n", lines, names.data + at);
    buffer_free(&names);
    return lines;
}

void files_remove_named(const char *beginning) {
    const char *lines = files_named(beginning);
    if (!*lines) return;
    for (char **name = split(lines, "\n"); *name; name++)
        if (!system_remove_tree(*name)) STOP("cannot remove %s", *name);
}

void files_copy(const char *from, const char *to) {
    if (!file_exists(from)) STOP("there is no %s", from);
    write_bytes(to, read_file(from));
}

void files_make_folder(const char *path) {
    struct fault fault;
    if (folder_make_parents(text("%s/file", path), FOLDER_FOR_OWNER, &fault)) STOP("%s", fault.message);
}
