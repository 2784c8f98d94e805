#include "tools/fleet/configs.h"

#include "client/analysis/answers.h"
#include "tools/fleet/message.h"
#include <gameflow_embed.h>
#include <stdlib.h>

#define KEPT_BYTES (16 * MIB)

static bool has_distinct_names(const gf_value *files) {
    for (size_t i = 1; i < gf_value_count(files); i++) {
        slice before = TEXT_OF(gf_value_at(files, i - 1), "name"),
              name = TEXT_OF(gf_value_at(files, i), "name");
        if (strcmp(before.ptr, name.ptr) >= 0) return false;
    }
    return true;
}

static bool can_be_loaded(const gf_value *files) {
    size_t count = gf_value_count(files);
    if (gf_value_type_of(files) != GF_LIST || !count || count > LIMIT_CONFIG_FILES) return false;
    gf_config_file *list = must_exist(calloc(count, sizeof *list));
    bool is_sound = true;
    for (size_t i = 0; i < count; i++) {
        slice name = TEXT_OF(gf_value_at(files, i), "name"), text = TEXT_OF(gf_value_at(files, i), "text");
        if (!name.len || strlen(name.ptr) != name.len) is_sound = false;
        list[i] = (gf_config_file){name.ptr, text.len ? text.ptr : "", text.len};
    }
    gf_client *client = NULL;
    gf_embed_options embed = {.config_files = list, .config_file_count = count};
    gf_options options = {.no_instance = true, .async_limit = 1};
    is_sound = is_sound && has_distinct_names(files) && gf_open_embedded(&options, &embed, &client) == GF_OK;
    gf_close(client);
    free(list);
    return is_sound;
}

static gf_value *read_files(slice bytes) {
    msgpack_zone *zone = must_exist(msgpack_zone_new(KIB));
    msgpack_object list;
    gf_value *files = NULL;
    if (unpack_whole(bytes, zone, &list)) files = gf_value_copy((const gf_value *)&list);
    msgpack_zone_free(zone);
    if (files && can_be_loaded(files)) return files;
    gf_value_free(files);
    return NULL;
}

static void forget(struct configs *configs, struct kept_config *kept) {
    configs->bytes -= kept->parcel.size;
    gf_value_free(kept->files);
    *kept = (struct kept_config){0};
}

int configs_get(struct configs *configs, const struct parcel *parcel, const gf_value **files,
                struct trouble *trouble) {
    for (size_t i = 0; i < KEPT_CONFIGS; i++) {
        *files = configs->kept[i].files;
        if (strcmp(configs->kept[i].parcel.digest, parcel->digest) == 0) return 0;
    }
    struct buffer bytes = {0};
    int found = parcel_fetch(&configs->source, parcel, &bytes, trouble);
    gf_value *fetched = found > 0 ? read_files(buffer_slice(&bytes)) : NULL;
    buffer_free(&bytes);
    if (found < 0) return -1;
    if (configs->bytes + parcel->size > KEPT_BYTES) configs_free(configs);
    struct kept_config *kept = &configs->kept[configs->next++ % KEPT_CONFIGS];
    forget(configs, kept);
    *kept = (struct kept_config){*parcel, fetched};
    configs->bytes += parcel->size;
    *files = fetched;
    return 0;
}

void configs_forget_losses(struct configs *configs) {
    for (size_t i = 0; i < KEPT_CONFIGS; i++)
        if (!configs->kept[i].files) forget(configs, &configs->kept[i]);
}

void configs_free(struct configs *configs) {
    for (size_t i = 0; i < KEPT_CONFIGS; i++) forget(configs, &configs->kept[i]);
}
