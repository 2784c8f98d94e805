#include "tools/cli/played.h"

bool played_ever(gf_client *client, struct failure *failure) {
    struct pager pager = {.client = client};
    struct event event;
    bool is_played = false;
    while (!is_played && pager_next_event(&pager, &event, failure)) is_played = played_by_client(&event);
    pager_close(&pager);
    return is_played;
}
