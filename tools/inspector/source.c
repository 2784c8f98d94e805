#include "tools/inspector/source.h"

#include "proto/base/utf8.h"
#include "tools/shared/stand_in.h"
#include <gameflow_embed.h>
#include <stdio.h>
#include <string.h>

#define TIMEOUT_MS 5000
#define IDLE_TICKS 3

static void on_connection(bool connected, void *source) {
    if (connected) ((struct source *)source)->reconnections++;
}

static gf_options options_for(struct source *source, const char *instance) {
    return (gf_options){.name = "inspector",
                        .address = source->address,
                        .instance = instance,
                        .timeout_ms = TIMEOUT_MS,
                        .async_limit = 1,
                        .on_connection = on_connection,
                        .user = source,
                        .must_exist = !source->db};
}

static gf_result open_with(const struct source *source, gf_options options, gf_client **client,
                           gf_error *error) {
    options.error = error;
    if (!source->db) return gf_open(&options, client);
    return gf_open_embedded(&options, &(gf_embed_options){.db = source->db, .read_only = true}, client);
}

static gf_result open_client(struct source *source, const char *instance, gf_client **client,
                             gf_error *error) {
    return open_with(source, options_for(source, instance), client, error);
}

static gf_result report(gf_result result, const struct fault *fault, gf_error *error) {
    utf8_copy(error->message, sizeof error->message, slice_of(fault->message));
    return result;
}

static gf_result renew_stand_in(struct source *source, gf_error *error) {
    gf_options options = options_for(source, source->instance);
    gf_client *fresh = NULL;
    struct fault fault;
    gf_result result = stand_in_open(source->daemon, &options, &fresh, &source->stand_in_revision, &fault);
    if (result) return report(result, &fault, error);
    gf_close(source->stand_in);
    source->stand_in = fresh;
    source->reconnections++;
    return GF_OK;
}

gf_result source_open(struct source *source, gf_error *error) {
    if (uv_mutex_init(&source->lock)) {
        snprintf(error->message, sizeof error->message, "Out of memory.");
        return GF_ERR_MEMORY;
    }
    struct view *first = source->views;
    if (source->db) return open_client(source, source->instance, &first->client, error);
    gf_options options = options_for(source, NULL);
    struct fault fault;
    gf_result result = daemon_open_unattached(&options, &source->daemon, &fault);
    if (result) return report(result, &fault, error);
    const char *named = instance_named(source->instance);
    source->instance = named ? named : DEFAULT_INSTANCE;
    result = open_client(source, source->instance, &first->client, error);
    return result == GF_ERR_NOT_FOUND ? renew_stand_in(source, error) : result;
}

gf_client *source_whole(struct source *source) {
    gf_client *client = source->daemon ? source->daemon : source->views[0].client;
    gf_poll(client);
    return client;
}

static gf_result check_exists(gf_client *client, const char *instance, gf_error *error) {
    gf_value *answer;
    gf_result result = daemon_list_few(client, instance, &answer);
    const gf_value *all = gf_value_get(answer, "instances");
    bool found = false;
    for (size_t i = 0; i < gf_value_count(all) && !found; i++)
        found = strcmp(gf_value_string(gf_value_get(gf_value_at(all, i), "name")), instance) == 0;
    gf_value_free(answer);
    snprintf(error->message, sizeof error->message, "%s",
             result ? gf_last_error(client) : "That instance is gone.");
    if (result) return result;
    return found ? GF_OK : GF_ERR_NOT_FOUND;
}

/* The starting instance may come at any time, and go when the daemon restarts on another database. */
static gf_result starting_client(struct source *source, bool for_change, gf_client **client,
                                 gf_error *error) {
    gf_client **real = &source->views[0].client;
    gf_poll(*real);
    *client = *real;
    if (source->db || gf_is_connected(*real)) return GF_OK;
    gf_result result = check_exists(source_whole(source), source->instance, error);
    gf_close(*real);
    *real = NULL;
    if (result && result != GF_ERR_NOT_FOUND) return result;
    if (result == GF_ERR_NOT_FOUND && !for_change) {
        result = source->stand_in ? GF_OK : renew_stand_in(source, error);
        *client = source->stand_in;
        return result;
    }
    gf_options options = options_for(source, source->instance);
    options.error = error;
    if (result == GF_ERR_NOT_FOUND) {
        /* The client that makes it is not kept, or it would make it again on reconnecting. */
        gf_client *maker;
        options.must_exist = false;
        result = gf_open(&options, &maker);
        gf_close(maker);
    }
    if (!result) result = open_client(source, source->instance, real, error);
    if (result) return result;
    gf_close(source->stand_in);
    source->stand_in = NULL;
    source->reconnections++;
    *client = *real;
    return GF_OK;
}

gf_result source_client(struct source *source, const char *instance, bool for_change, gf_client **client,
                        gf_error *error) {
    if (!instance || !*instance) return starting_client(source, for_change, client, error);
    struct view *view = NULL, *spare = &source->views[1];
    for (size_t i = 1; i < MOST_VIEWS && !view; i++) {
        struct view *each = &source->views[i];
        if (each->client && strcmp(each->instance, instance) == 0) view = each;
        if (spare->client && (!each->client || each->idle_ticks > spare->idle_ticks)) spare = each;
    }
    if (view) gf_poll(view->client);
    if (!view || !gf_is_connected(view->client)) {
        gf_result result = check_exists(source_whole(source), instance, error);
        if (result) return result;
    }
    if (!view) {
        view = spare;
        gf_close(view->client);
        snprintf(view->instance, sizeof view->instance, "%s", instance);
        gf_result result = open_client(source, instance, &view->client, error);
        if (result) return result;
    }
    view->idle_ticks = 0;
    *client = view->client;
    return GF_OK;
}

const char *source_instance(const struct source *source, const char *instance) {
    return instance && *instance ? instance : source->instance;
}

gf_result source_open_apart(struct source *source, const char *instance, gf_client **client,
                            gf_error *error) {
    gf_options options = options_for(source, source_instance(source, instance));
    options.on_connection = NULL;
    options.no_mirror = true;
    return open_with(source, options, client, error);
}

/* A failure leaves the old one, until the next tick. */
static void keep_stand_in_current(struct source *source) {
    gf_value *status;
    gf_error ignored;
    if (gf_config_status(source->daemon, &status) != GF_OK) return;
    if (gf_value_int(gf_value_get(status, "revision")) != source->stand_in_revision)
        renew_stand_in(source, &ignored);
    gf_value_free(status);
}

void source_tick(struct source *source) {
    uv_mutex_lock(&source->lock);
    gf_poll(source->daemon);
    if (source->stand_in) keep_stand_in_current(source);
    for (size_t i = 0; i < MOST_VIEWS; i++) {
        struct view *view = &source->views[i];
        gf_poll(view->client);
        if (i == 0 || !view->client) continue;
        view->idle_ticks++;
        if (view->idle_ticks < IDLE_TICKS) continue;
        gf_close(view->client);
        view->client = NULL;
    }
    uv_mutex_unlock(&source->lock);
}

void source_close(struct source *source) {
    for (size_t i = 0; i < MOST_VIEWS; i++) gf_close(source->views[i].client);
    gf_close(source->stand_in);
    gf_close(source->daemon);
    uv_mutex_destroy(&source->lock);
}
