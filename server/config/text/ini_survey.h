/* A first look at an .ini file of any size and encoding, which tells whether it has tag rows. It sees only
 * the ASCII at the start of each line, so it also finds the rows of a file that cannot be decoded. */
#ifndef CONFIG_INI_SURVEY_H
#define CONFIG_INI_SURVEY_H

#include "server/config/diagnostics.h"

/* Zero-initialise to start. */
struct ini_survey {
    bool has_rows, has_text;
    uint32_t table_line, misspelt_line, merge_line; /* the first of each, or 0 */

    uint32_t lines;
    bool after_return;
    size_t head_len;
    char head[96];
};

/* Takes the file's bytes in pieces of any size. */
void ini_survey_add(struct ini_survey *survey, slice bytes);
void ini_survey_end(struct ini_survey *survey);

/* Both, for a whole file. */
struct ini_survey ini_survey_of(slice bytes);

/* The same, but it stops once `has_rows` is true. */
struct ini_survey ini_survey_to_first_row(slice bytes);

/* Reports what the survey found besides rows. It quotes nothing of the file. */
void ini_survey_report(const struct ini_survey *survey, const char *file, struct diagnostics *diagnostics);

#endif
