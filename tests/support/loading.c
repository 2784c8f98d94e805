#include "tests/support/loading.h"

#include "server/config/config.h"

static void free_config(void *config) {
    config_free(config);
}

struct loaded load_texts(const char *const *texts) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    for (int i = 0; texts[i]; i++)
        config_files_add(&files, slice_of(text("%c.yaml", 'a' + i)), slice_of(texts[i]), &diagnostics);
    struct config *config = config_load(&files, true, &diagnostics);
    assert_non_null(config);
    defer(free_config, config);
    struct buffer lines = {0};
    for (size_t i = 0; i < diagnostics.items.count; i++) {
        diagnostic_format(diagnostics.items.items[i], NULL, &lines);
        buffer_add_char(&lines, '\n');
    }
    struct loaded loaded = {&config->rules, text("%s", buffer_text(&lines)), diagnostics.errors};
    buffer_free(&lines);
    diagnostics_free(&diagnostics);
    return loaded;
}

struct loaded load_yaml(const char *yaml) {
    return load_texts((const char *[]){yaml, NULL});
}
