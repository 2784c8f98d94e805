/* A game as MSVC would build it, linked with a DLL's import library. There is no Windows SDK here, so it
 * starts by itself, and takes the few functions in runtime.def from the system's C library. */
#include <gameflow_host.h>

int printf(const char *format, ...);
_Noreturn void exit(int status);

/* The build defines one of these, as each DLL has only its own way of opening, and those of the smaller ones.
 */
static gf_result open_flow(const gf_options *options, gf_client **flow) {
#if defined(FOR_gameflow_host)
    return gf_open_hosted(options, &(gf_host_options){.db = "hosted é.db"}, flow);
#elif defined(FOR_gameflow_embed)
    return gf_open_embedded(options, &(gf_embed_options){.db = "embedded é.db"}, flow);
#else
    return gf_open(options, flow);
#endif
}

static void require(gf_result result) {
    if (result == GF_OK) return;
    printf("failed: %s\n", gf_result_name(result));
    exit(1);
}

static void show(const gf_event *event, void *user) {
    (void)user;
    printf("%s from %s in frame %I64d\n", event->to, event->source, event->frame);
}

_Noreturn void start(void) {
    const gf_config_file rules = {"flow.yaml", "channels: {Global: {rules: {Menu: {allow: Play}}}}", 0};
    gf_client *flow;
    gf_outcome outcome;
    gf_subscription *subscription;
    char *save;
    require(open_flow(&(gf_options){.name = "msvc", .timeout_ms = 30000}, &flow));
    require(gf_config_apply(flow, &rules, 1, false, NULL));
    require(gf_set(flow, GF_GLOBAL, "Menu", NULL, NULL));
    require(gf_save(flow, &save));
    require(gf_subscribe(flow, &(gf_subscribe_options){.on_change = show}, &subscription));
    if (gf_set(flow, GF_GLOBAL, "Credits", NULL, &outcome) == GF_REFUSED)
        printf("refused: %s by %s\n", outcome.reason_name, outcome.rule);
    require(
        gf_set(flow, GF_GLOBAL, "Play", &(gf_change_options){.frame = 5000000000, .has_frame = true}, NULL));
    require(gf_poll(flow));
    require(gf_restore(flow, save, NULL, NULL));
    gf_free(save);
    printf("restored: %s\n", gf_current(flow, GF_GLOBAL));
    gf_close(flow);
    exit(0);
}
