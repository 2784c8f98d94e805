#include "tools/fleet/settings.h"

#include "proto/os/clock.h"
#include <getopt.h>
#include <stdlib.h>

#define DEFAULT_STREAM "gameflow"
#define DEFAULT_MAX_AGE_US (7 * DAY_US)
#define DEFAULT_TIMEOUT_US (30 * SECOND_US)

static noreturn void refuse_usage(void) {
    quit(STATUS_USAGE,
         "gameflow-fleet " GAMEFLOW_VERSION " is started by 'gameflow publish' and 'gameflow collect' "
         "of the same version. See their --help.");
}

struct settings settings_read(int argc, char **argv) {
    struct settings settings = {.stream = DEFAULT_STREAM,
                                .replicas = 1,
                                .max_age_us = DEFAULT_MAX_AGE_US,
                                .filter = FILTER_OF_ALL,
                                .interval_us = SECOND_US,
                                .timeout_us = DEFAULT_TIMEOUT_US};
    const struct {
        const char *name, **text;
        int64_t *number;
        bool *is_on;
    } rows[] = {{"collect", .text = &settings.folder},
                {"nats", .text = &settings.nats},
                {"stream", .text = &settings.stream},
                {"nats-creds", .text = &settings.creds},
                {"nats-login", .text = &settings.login},
                {"nats-ca", .text = &settings.ca},
                {"nats-cert", .text = &settings.cert},
                {"nats-key", .text = &settings.key},
                {"address", .text = &settings.address},
                {"db", .text = &settings.db},
                {"machine", .text = &settings.machine},
                {"instance", .text = &settings.filter.instance},
                {"replicas", .number = &settings.replicas},
                {"max-age", .number = &settings.max_age_us},
                {"since", .number = &settings.filter.since_us},
                {"until", .number = &settings.filter.until_us},
                {"interval", .number = &settings.interval_us},
                {"timeout", .number = &settings.timeout_us},
                {"once", .is_on = &settings.once},
                {"json", .is_on = &settings.json},
                {"check", .is_on = &settings.only_checks}};
    struct option options[COUNT_OF(rows) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        options[i] =
            (struct option){.name = rows[i].name, .has_arg = rows[i].is_on ? no_argument : required_argument};
    opterr = 0;
    for (int row, found; (found = getopt_long(argc, argv, "", options, &row)) != -1;) {
        if (found) refuse_usage();
        if (rows[row].is_on) *rows[row].is_on = true;
        if (rows[row].text) *rows[row].text = optarg;
        if (rows[row].number && !slice_to_int(slice_of(optarg), rows[row].number)) refuse_usage();
    }
    if (optind < argc || !settings.nats) refuse_usage();
    if (settings.folder && settings.machine) settings.filter.machine = settings.machine;
    return settings;
}
