#include "server/service/core/configuration.h"

#include "proto/wire/pack.h"
#include "server/service/core/config_pack.h"
#include "server/service/core/turn.h"
#include "server/store/revisions.h"
#include <assert.h>
#include <inttypes.h>

#define MOST_LOGGED 50

static void log_diagnostics(const struct logger *logger, const struct diagnostics *diagnostics) {
    struct buffer line = {0};
    size_t errors = 0, warnings = 0;
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        size_t *count = item->error ? &errors : &warnings;
        ++*count;
        if (*count > MOST_LOGGED) continue;
        buffer_clear(&line);
        diagnostic_format(item, NULL, &line);
        logger_write(logger, item->error ? LOG_ERROR : LOG_WARNING, "%s", buffer_text(&line));
    }
    if (errors > MOST_LOGGED || warnings > MOST_LOGGED)
        logger_write(logger, LOG_WARNING, "There is more; 'gameflow check' shows it all.");
    buffer_free(&line);
}

static void format_first_error(const struct diagnostics *diagnostics, struct buffer *line) {
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        if (!item->error) continue;
        diagnostic_format(item, NULL, line);
        return;
    }
}

void configuration_warn_of_strays(const struct configuration *configuration, const struct rules *next,
                                  struct diagnostics *diagnostics) {
    CHAIN_EACH (link, &configuration->instances->all) {
        const struct instance *instance = CHAIN_ITEM(link, struct instance, in_all);
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            slice state = instance->timeline->head.channels[channel].state;
            const struct known_tag *before = rules_find(&configuration->config->rules, state),
                                   *after = rules_find(next, state);
            bool stays = judge_carry_over(next, channel, state).len &&
                         !(after && (after->declared || after->redirect));
            diagnostics_turn_to(diagnostics, channel, after ? after : before, NULL);
            if (stays && (next->channels[channel].strict || (before && (before->declared || !after))))
                diagnose_warning(diagnostics, (struct origin){0},
                                 "%s of the instance '%s' is in %s, which the configuration does not "
                                 "declare. If it was renamed, add a redirect.",
                                 channel_words[channel], instance->name.text, state.ptr);
        }
    }
    diagnostics_turn_away(diagnostics);
}

/* Those that touch no channel, of which an Unreal project may have thousands, are left out. */
static void pack_redirects(const struct rules *rules, struct buffer *out) {
    buffer_free(out);
    struct items pairs = items_open(out);
    for (size_t i = 0; i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (!tag->redirect || (tag->channel < 0 && tag->redirect->channel < 0)) continue;
        pack_array(items_next(&pairs), 2);
        pack_slice(out, tag->name);
        pack_slice(out, tag->redirect->name);
    }
}

static void keep_warnings(struct configuration *configuration, const struct diagnostics *diagnostics) {
    buffer_free(&configuration->warnings);
    diagnostics_pack(diagnostics, &configuration->warnings);
}

static void forget_failure(struct configuration *configuration) {
    diagnostics_free(&configuration->failure);
    buffer_free(&configuration->failure_line);
}

static void use(struct configuration *configuration, struct config *config) {
    configuration->config = config;
    configuration->instances->context.rules = &config->rules;
}

struct gathering {
    struct config_files files;
    struct diagnostics diagnostics;
};

static bool gather_file(slice name, slice text, void *context) {
    struct gathering *gathering = context;
    return config_files_keep(&gathering->files, name, text, &gathering->diagnostics);
}

/* Leaves the errors of a revision that cannot be loaded in `stored`. */
static int load_latest(struct configuration *configuration, struct config_cache *cache,
                       struct gathering *stored, struct fault *fault) {
    const struct turn *turn = configuration->instances->context.turn;
    struct store *store = turn->store;
    /* No rules apply in a draft. */
    int64_t revision = turn->mode == STORE_DRAFT ? 0 : revisions_latest(store);
    if (revision < 0 || revisions_walk_files(store, revision, NO_SLICE, gather_file, stored))
        return FAULT(fault, "%s", store_error(store));
    struct config *config = NULL;
    if (revision) config = config_cache_load(cache, &stored->files, &stored->diagnostics);
    if (!config || stored->diagnostics.errors) {
        config_free(config);
        config = config_empty();
    }
    if (!config) return FAULT(fault, "Out of memory.");
    use(configuration, config);
    instances_schedule(configuration->instances);
    configuration->revision = revision;
    pack_redirects(&config->rules, &configuration->redirects);
    return 0;
}

static int refuse_stored(const struct diagnostics *diagnostics, struct fault *fault) {
    struct buffer line = {0};
    format_first_error(diagnostics, &line);
    fault_format(fault, "The stored configuration cannot be loaded (%s). Start with --config to replace it.",
                 line.len ? buffer_text(&line) : "out of memory");
    buffer_free(&line);
    return -1;
}

int configuration_open(struct configuration *configuration, struct instances *instances,
                       struct config_cache *cache, bool replaced_at_once, struct fault *fault) {
    *configuration = (struct configuration){.instances = instances};
    struct gathering stored = {0};
    int status = load_latest(configuration, cache, &stored, fault);
    if (!status && !replaced_at_once && stored.diagnostics.errors)
        status = refuse_stored(&stored.diagnostics, fault);
    if (!status && !replaced_at_once) {
        configuration_warn_of_strays(configuration, &configuration->config->rules, &stored.diagnostics);
        log_diagnostics(&instances->context.turn->logger, &stored.diagnostics);
    }
    if (!status)
        keep_warnings(configuration,
                      stored.diagnostics.errors ? &(struct diagnostics){0} : &stored.diagnostics);
    config_files_free(&stored.files);
    diagnostics_free(&stored.diagnostics);
    return status;
}

void configuration_free(struct configuration *configuration) {
    forget_failure(configuration);
    buffer_free(&configuration->redirects);
    buffer_free(&configuration->warnings);
    config_free(configuration->config);
}

/* A failure dooms the open transaction. */
static void carry_over(struct store *store, struct instance *instance, int64_t revision) {
    struct flow_command adopt = {.kind = COMMAND_ADOPT_RULES, .source = slice_of("config")};
    struct config_change change = {instance->timeline->head.seq, revision, instance_time(instance)};
    revisions_adopt(store, instance->timeline, change.seq, revision);
    revisions_add_change(store, instance->timeline, change);
    const struct step *step;
    if (instance_step(instance, &adopt, &step))
        store_fail_memory(store);
    else
        instance_take_step(instance);
}

/* Swaps `config` with the one in force, and back if it cannot be stored. */
static enum apply_status put_in_force(struct configuration *configuration, struct config **config) {
    struct turn *turn = configuration->instances->context.turn;
    const struct core_listener *listener = &configuration->instances->context.listener;
    struct config *old = configuration->config;
    int64_t revision = configuration->revision + 1;
    use(configuration, *config);
    for (size_t i = 0; i < (*config)->files.items.count; i++) {
        const struct config_file *file = (*config)->files.items.items[i];
        revisions_add_file(turn->store, revision, file->name, file->text);
    }
    CHAIN_EACH (link, &configuration->instances->all)
        carry_over(turn->store, CHAIN_ITEM(link, struct instance, in_all), revision);
    int status = turn_commit(turn);
    if (status) use(configuration, old);
    instances_schedule(configuration->instances);
    if (status) return APPLY_NOT_STORED;
    *config = old;
    configuration->instances->all_changed_at = ++configuration->instances->changes;
    configuration->revision = revision;
    forget_failure(configuration);
    pack_redirects(&configuration->config->rules, &configuration->redirects);
    if (listener->config_changed) listener->config_changed(listener->context);
    logger_write(&turn->logger, LOG_INFO, "Configuration revision %" PRId64 " is in force.", revision);
    return APPLY_DONE;
}

enum apply_status configuration_apply(struct configuration *configuration, struct config_files *files,
                                      struct diagnostics *diagnostics) {
    const struct turn *turn = configuration->instances->context.turn;
    assert(!store_is_dirty(turn->store));
    struct config *config = NULL;
    if (!diagnostics->errors) config = config_load(files, false, diagnostics);
    config_files_free(files);
    if (!config || diagnostics->errors) {
        config_free(config);
        return APPLY_INVALID;
    }
    configuration_warn_of_strays(configuration, &config->rules, diagnostics);
    enum apply_status status = APPLY_DONE;
    if (!config_files_equal(&config->files, &configuration->config->files))
        status = put_in_force(configuration, &config);
    config_free(config);
    if (status) return status;
    keep_warnings(configuration, diagnostics);
    log_diagnostics(&turn->logger, diagnostics);
    return APPLY_DONE;
}

enum apply_status configuration_apply_for_host(struct configuration *configuration,
                                               struct config_files *files, struct diagnostics *diagnostics) {
    const struct turn *turn = configuration->instances->context.turn;
    enum apply_status status = configuration_apply(configuration, files, diagnostics);
    if (status == APPLY_NOT_STORED)
        diagnose_error(diagnostics, (struct origin){0}, "it could not be stored. %s",
                       store_error(turn->store));
    if (status) log_diagnostics(&turn->logger, diagnostics);
    forget_failure(configuration);
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        if (item->error) diagnose_error(&configuration->failure, item->origin, "%s", item->message);
    }
    format_first_error(&configuration->failure, &configuration->failure_line);
    return status;
}
