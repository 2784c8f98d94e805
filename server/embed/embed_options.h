/* What the options of a service in the game's process mean, whichever thread it runs on. */
#ifndef EMBED_EMBED_OPTIONS_H
#define EMBED_EMBED_OPTIONS_H

#include "server/service/service.h"
#include <gameflow_embed.h>

/* GF_ERR_ARGUMENT if they do not fit together. */
gf_result embed_options_check(const gf_embed_options *options, struct fault *fault);

const char *embed_options_db(const gf_embed_options *options);
int64_t embed_options_retained(const gf_embed_options *options);

/* The files in memory. */
void embed_options_add_files(const gf_embed_options *options, struct config_files *files,
                             struct diagnostics *diagnostics);

/* The errors, one a line. `folder` may be NULL. */
void embed_options_describe_errors(const struct diagnostics *diagnostics, const char *folder,
                                   struct fault *fault);

static inline bool embed_options_have_log(const gf_embed_options *options) {
    return options->log || options->on_log;
}

void embed_options_log(const gf_embed_options *options, enum log_level level, const char *message);

#endif
