/* Recordings are made from ordinary queries, so a remote daemon serves as well as a file does. This part
 * alone needs libgameflow-embed. */
#ifndef ANALYSIS_EXPORT_H
#define ANALYSIS_EXPORT_H

#include "client/analysis/failure.h"

/* Fills a new or empty file with a run that run_summary_find_answer gave. After a failure the file is of no
 * use, so give the draft of a whole_file. GF_ERR_ARGUMENT if it cannot be opened, or if `must_stop` says so;
 * that is asked between pages, and may be NULL. */
gf_result export_run(gf_client *source, const gf_value *run, const char *draft_path, bool (*must_stop)(void),
                     struct failure *failure);

#endif
