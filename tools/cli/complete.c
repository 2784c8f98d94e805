/* Shell completion. The scripts only pass the words here, and fall back on file names when we offer nothing.
 */
#include "proto/model/tag.h"
#include "server/config/graph.h"
#include "tools/cli/commands.h"
#include "tools/cli/constants.h"
#include "tools/cli/run_refusals.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"
#include <stdio.h>

struct completion {
    struct cli cli;
    slice typed; /* the word at the cursor */
    slice lead;  /* the part of it that each offer repeats: "Global=" */
};

static void offer(const struct completion *completion, slice word, const char *suffix) {
    slice start = slice_from(completion->typed, completion->lead.len);
    if (word.len && word.len >= start.len && slice_equal_fold((slice){word.ptr, start.len}, start))
        print(STYLE_PLAIN, "%.*s%.*s%s\n", SLICE_ARG(completion->lead), SLICE_ARG(word), suffix);
}

static void offer_words(const struct completion *completion, const char *const *words, const char *suffix) {
    for (; *words; words++) offer(completion, slice_of(*words), suffix);
}

static void offer_listed(const struct completion *completion, const char *method, const char *list) {
    gf_client *client = session_if_quick(&completion->cli, strcmp(method, "worlds") == 0);
    if (!client) return;
    const gf_value *answer;
    if (try_ask(client, method, NULL, &answer) != GF_OK) return;
    EACH_ITEM (item, gf_value_get(answer, list)) {
        const gf_value *name = item;
        if (gf_value_type_of(item) != GF_STRING) name = gf_value_get(item, "name");
        offer(completion, answer_text(name), "");
    }
}

static void offer_tags(const struct completion *completion, const gf_value *tags, slice root) {
    EACH_ITEM (tag, tags) offer(completion, tag_short(answer_text(tag), root), "");
}

/* Once the word has begun as a full tag does, the offers are full too. */
static slice root_to_drop(const struct completion *completion, const gf_value *entry) {
    slice root = TEXT_OF(entry, "root"), word = slice_from(completion->typed, completion->lead.len);
    if (tag_is_below(word, root) || (tag_parent(word).len && tag_is_under(root, tag_parent(word))))
        return NO_SLICE;
    return root;
}

static void offer_stack(const struct completion *completion, slice channel_name) {
    int channel = channel_find(channel_name);
    gf_client *client = channel < 0 ? NULL : session_if_quick(&completion->cli, true);
    gf_value *entry;
    if (!client || gf_get(client, (gf_channel)channel, &entry) != GF_OK) return;
    offer_tags(completion, gf_value_get(entry, "stack"), root_to_drop(completion, entry));
    gf_value_free(entry);
}

static void offer_listed_channel(struct completion completion) {
    const char *comma = strrchr(completion.typed.ptr, ',');
    if (comma) completion.lead = (slice){completion.typed.ptr, (size_t)(comma + 1 - completion.typed.ptr)};
    offer_words(&completion, channel_words, "");
}

/* All that the configuration names, and the channel's current, previous and stacked states. The shells drop
 * repeats. */
static void offer_states(const struct completion *completion, slice channel_name) {
    int channel = channel_find(channel_name);
    gf_client *client = channel < 0 ? NULL : session_if_quick(&completion->cli, true);
    if (!client) return;
    /* A call that fails gives NULL, which offers nothing. */
    gf_value *entry, *from_here, *from_nowhere;
    gf_get(client, (gf_channel)channel, &entry);
    gf_allowed(client, (gf_channel)channel, NULL, &from_here);
    gf_allowed(client, (gf_channel)channel, "", &from_nowhere);
    slice root = root_to_drop(completion, entry);
    offer_tags(completion, gf_value_get(entry, "stack"), root);
    offer(completion, tag_short(TEXT_OF(entry, "state"), root), "");
    offer(completion, tag_short(TEXT_OF(entry, "previous"), root), "");
    offer_tags(completion, gf_value_get(from_here, "allow"), root);
    offer_tags(completion, gf_value_get(from_nowhere, "states"), root);
    gf_value_free(from_nowhere);
    gf_value_free(from_here);
    gf_value_free(entry);
}

static void offer_value(const struct completion *completion, int flag) {
    const struct cli *cli = &completion->cli;
    switch (flag) {
    case FLAG_instance:
    case FLAG_into:
    case FLAG_match:
    case FLAG_delete_matching:
    case FLAG_delete: offer_listed(completion, "instances", "instances"); break;
    case FLAG_world: offer_listed(completion, "worlds", "worlds"); break;
    case FLAG_asset: offer_listed(completion, "assets", "assets"); break;
    case FLAG_profile: offer_listed(completion, "assets", "profiles"); break;
    case FLAG_level: offer_listed(completion, "assets", "levels"); break;
    case FLAG_role: offer_words(completion, role_words, ""); break;
    case FLAG_channel: offer_words(completion, channel_words, ""); break;
    case FLAG_channels: offer_listed_channel(*completion); break;
    case FLAG_to:
        if (cli->count > 1 && strcmp(cli->arguments[0], "back") == 0)
            offer_stack(completion, slice_of(cli->arguments[1]));
        break;
    case FLAG_format: offer_words(completion, graph_format_words, ""); break;
    case FLAG_language: offer_words(completion, language_words, ""); break;
    case FLAG_fail_on: offer_words(completion, fail_on_words, ""); break;
    case FLAG_expect:
    case FLAG_from:
    case FLAG_under: offer_states(completion, slice_of(cli->count > 1 ? cli->arguments[1] : "Global")); break;
    default: break;
    }
}

static void offer_world_argument(const struct completion *completion, size_t index) {
    if (index == 0) offer_words(completion, (const char *[]){"set", "clear", NULL}, "");
    if (index == 1) offer_listed(completion, "worlds", "worlds");
    if (index == 2) offer_words(completion, type_words, "");
    if (index == 3) offer_listed(completion, "assets", "assets");
}

/* What the command's usage line has at that place. The last goes on if it ends in "...". */
static slice usage_word(const struct command *command, size_t index) {
    const char *at = command->arguments;
    for (; index && strchr(at, ' '); index--) at = strchr(at, ' ') + 1;
    if (index && !strstr(at, "...")) return NO_SLICE;
    if (*at == '[') at++;
    return (slice){at, strcspn(at, " ].")};
}

static void offer_argument(struct completion *completion, const struct command *command) {
    const struct cli *cli = &completion->cli;
    slice kind = usage_word(command, cli->count - 1);
    const char *equals = strchr(completion->typed.ptr, '=');
    if (command->run == command_world)
        offer_world_argument(completion, cli->count - 1);
    else if (slice_is(kind, "CHANNEL"))
        offer_words(completion, channel_words, "");
    else if (slice_is(kind, "TAG"))
        offer_states(completion, slice_of(cli->arguments[1]));
    else if (slice_is(kind, "TYPE"))
        offer_words(completion, type_words, "");
    else if (slice_is(kind, "export"))
        offer(completion, kind, "");
    else if (slice_is(kind, "bash|zsh|powershell"))
        offer_words(completion, (const char *[]){"bash", "zsh", "powershell", NULL}, "");
    else if (slice_is(kind, "CHANNEL=TAG") && !equals)
        offer_words(completion, channel_words, "=");
    else if (slice_is(kind, "CHANNEL=TAG")) {
        completion->lead = (slice){completion->typed.ptr, (size_t)(equals + 1 - completion->typed.ptr)};
        offer_states(completion, (slice){completion->lead.ptr, completion->lead.len - 1});
    }
}

int complete_words(char **words) {
    size_t count = 0;
    while (words[count]) count++;
    struct completion completion = {.typed = slice_of(count ? words[count - 1] : "")};
    int pending_flag = -1;
    for (int flag = 0; count > 1 && flag < FLAG_COUNT; flag++)
        if (flag_rows[flag].value && strcmp(words[count - 2], flag_name((enum flag)flag)) == 0)
            pending_flag = flag;
    if (count) words[count - 1] = NULL;
    cli_parse(words, &completion.cli, true);
    const struct command *command = completion.cli.count ? command_find(completion.cli.arguments[0]) : NULL;
    if (pending_flag >= 0) {
        offer_value(&completion, pending_flag);
    } else if (completion.typed.ptr[0] == '-') {
        for (int flag = 0; flag < FLAG_COUNT; flag++)
            if (command_takes(command, (enum flag)flag))
                offer(&completion, slice_of(flag_name((enum flag)flag)), "");
    } else if (command) {
        offer_argument(&completion, command);
    } else if (!completion.cli.count) {
        for (command = commands; command->name; command++) offer(&completion, slice_of(command->name), "");
    }
    return STATUS_DONE;
}
