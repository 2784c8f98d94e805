#include "tools/inspector/source.h"

#include <gameflow_embed.h>
#include <stdio.h>
#include <string.h>

#define TIMEOUT_MS 5000
#define IDLE_TICKS 3

static void on_connection(bool connected, void *source) {
    ((struct source *)source)->reconnections += connected;
}

static gf_result open_client(struct source *source, const char *instance, gf_client **client,
                             gf_error *error) {
    gf_options options = {.name = "inspector",
                          .address = source->address,
                          .instance = instance,
                          .timeout_ms = TIMEOUT_MS,
                          .async_limit = 1,
                          .on_connection = on_connection,
                          .user = source,
                          .error = error};
    return source->db
               ? gf_open_embedded(&options, &(gf_embed_options){.db = source->db, .read_only = true}, client)
               : gf_open(&options, client);
}

gf_result source_open(struct source *source, gf_error *error) {
    pthread_mutex_init(&source->lock, NULL);
    return open_client(source, source->instance, &source->views[0].client, error);
}

static gf_result check_exists(gf_client *client, const char *instance, gf_error *error) {
    gf_value *answer;
    gf_result result = gf_instances(client, &answer);
    const gf_value *all = gf_value_get(answer, "instances");
    bool found = false;
    for (size_t i = 0; i < gf_value_count(all); i++)
        found |= strcmp(gf_value_string(gf_value_get(gf_value_at(all, i), "name")), instance) == 0;
    gf_value_free(answer);
    snprintf(error->message, sizeof error->message, "%s",
             result ? gf_last_error(client) : "That instance is gone.");
    return result ? result : found ? GF_OK : GF_ERR_NOT_FOUND;
}

gf_result source_client(struct source *source, const char *instance, gf_client **client, gf_error *error) {
    struct view *view = source->views, *spare = view + 1;
    for (size_t i = 1; instance && *instance && i < MOST_VIEWS && view == source->views; i++) {
        struct view *each = &source->views[i];
        if (each->client && strcmp(each->instance, instance) == 0) view = each;
        if (spare->client && (!each->client || each->idle_ticks > spare->idle_ticks)) spare = each;
    }
    gf_poll(view->client);
    if (instance && *instance && view == source->views) {
        gf_result result = check_exists(view->client, instance, error);
        if (result) return result;
        view = spare;
        gf_close(view->client);
        snprintf(view->instance, sizeof view->instance, "%s", instance);
        result = open_client(source, instance, &view->client, error);
        if (result) return result;
    }
    view->idle_ticks = 0;
    *client = view->client;
    return GF_OK;
}

void source_tick(struct source *source) {
    pthread_mutex_lock(&source->lock);
    for (size_t i = 0; i < MOST_VIEWS; i++) {
        struct view *view = &source->views[i];
        gf_poll(view->client);
        if (!i || !view->client || ++view->idle_ticks < IDLE_TICKS) continue;
        gf_close(view->client);
        view->client = NULL;
    }
    pthread_mutex_unlock(&source->lock);
}

void source_close(struct source *source) {
    for (size_t i = 0; i < MOST_VIEWS; i++) gf_close(source->views[i].client);
    pthread_mutex_destroy(&source->lock);
}
