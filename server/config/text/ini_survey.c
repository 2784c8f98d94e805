#include "server/config/text/ini_survey.h"

#include "server/config/text/lines.h"
#include "server/config/text/merge_marks.h"
#include "server/config/text/unreal.h"

static void remember(uint32_t *first, uint32_t line) {
    if (!*first) *first = line;
}

static void end_line(struct ini_survey *survey) {
    slice line = {survey->head, survey->head_len};
    survey->lines++;
    survey->head_len = 0;
    if (!line.len) return;
    if (!survey->has_text) survey->has_text = slice_trim(line).len > 0;
    if (merge_mark_is(line)) remember(&survey->merge_line, survey->lines);
    switch (unreal_line_kind(line)) {
    case UNREAL_TAG:
    case UNREAL_REDIRECT: survey->has_rows = true; break;
    case UNREAL_TABLE: remember(&survey->table_line, survey->lines); break;
    case UNREAL_MISSPELT: remember(&survey->misspelt_line, survey->lines); break;
    case UNREAL_OTHER: break;
    }
}

/* A run of spaces counts as one, so that no indentation pushes a key out of the head. */
static void add_to_head(struct ini_survey *survey, char c) {
    bool repeats_space = c == ' ' && survey->head_len && survey->head[survey->head_len - 1] == ' ';
    if (!repeats_space && survey->head_len < sizeof survey->head) survey->head[survey->head_len++] = c;
}

void ini_survey_add(struct ini_survey *survey, slice bytes) {
    for (size_t i = 0; i < bytes.len; i++) {
        char c = bytes.ptr[i];
        if (!c) continue;
        if (c >= ' ' && c <= '~')
            add_to_head(survey, c);
        else if (c == '\t')
            add_to_head(survey, ' ');
        else if (c == '\r' || (c == '\n' && !survey->after_return))
            end_line(survey);
        survey->after_return = c == '\r';
    }
}

void ini_survey_end(struct ini_survey *survey) {
    end_line(survey);
}

/* Takes note of a row as Unreal writes it without reading it through. Returns what is left to read. */
static slice skip_usual_row(struct ini_survey *survey, slice line) {
    if (!slice_begins(line, "+GameplayTagList=") && !slice_begins(line, "GameplayTagList=")) return line;
    survey->has_rows = survey->has_text = true;
    const char *end = memchr(line.ptr, '\r', line.len);
    if (!end) return NO_SLICE;
    return slice_from(line, (size_t)(end - line.ptr));
}

static void add_line(struct ini_survey *survey, slice line) {
    ini_survey_add(survey, skip_usual_row(survey, line));
    if (!survey->after_return) end_line(survey);
    survey->after_return = false;
}

struct ini_survey ini_survey_to_first_row(slice bytes) {
    struct ini_survey survey = {0};
    while (bytes.len && !survey.has_rows) add_line(&survey, lines_next(&bytes));
    return survey;
}

struct ini_survey ini_survey_of(slice bytes) {
    struct ini_survey survey = {0};
    while (bytes.len) add_line(&survey, lines_next(&bytes));
    return survey;
}

void ini_survey_report(const struct ini_survey *survey, const char *file, struct diagnostics *diagnostics) {
    if (survey->merge_line) merge_mark_warn((struct origin){file, survey->merge_line, 1}, diagnostics);
    if (survey->table_line)
        diagnose_note(diagnostics, (struct origin){file, survey->table_line, 1},
                      "tag tables are assets, and are not read. If one holds states, list them in "
                      "GameplayTagList rows or under 'states'.");
    if (survey->misspelt_line)
        diagnose_warning(diagnostics, (struct origin){file, survey->misspelt_line, 1},
                         "rows with this key are passed over. Tags are read from GameplayTagList, and "
                         "redirects from GameplayTagRedirects.");
}
