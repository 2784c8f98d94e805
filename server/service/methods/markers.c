/* Adds and lists markers. */
#include "server/store/markers.h"
#include "proto/wire/keys.h"
#include "server/service/core/note_codec.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/page.h"

enum rpc_error method_mark(struct call *call) {
    slice text = object_text(call->arguments);
    if (!slice_trim(text).len) return REFUSE(call, RPC_BAD_REQUEST, "A marker needs some text.");
    struct marker marker = instance_mark(call->instance, text, call_source(call));
    note_pack_marker(call->out, &marker);
    call->effort += 8;
    return RPC_OK;
}

static bool add_marker(const struct marker *marker, void *context) {
    struct page *page = context;
    if (page_has_room(page)) note_pack_marker(items_next(&page->items), marker);
    return !page->more;
}

static int walk_markers(struct page *page) {
    return markers_walk(page->call->store, page->call->instance->timeline, page->run.run, &page->after,
                        add_marker, page);
}

enum rpc_error method_markers(struct call *call) {
    struct page page = {.walk = walk_markers,
                        .after = object_int(OPTION(call, after)),
                        .run.run = object_int(OPTION(call, run))};
    enum rpc_error error = call_page_limit(call, &page.limit);
    if (error) return error;
    return page_begin(call, KEY_MARKERS, &page);
}
