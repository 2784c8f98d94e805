#include "server/daemon/settings.h"

#include "proto/os/clock.h"
#include "proto/os/user_files.h"
#include "server/config/text/duration.h"
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "gameflowd: the GameFlow state server. It runs in the foreground and prints 'ready' once it listens.\n"
    "\n"
    "Usage: gameflowd [OPTION]...\n"
    "\n"
    "  --socket PATH           Unix socket, for its owner only (default: $XDG_RUNTIME_DIR/gameflow.sock);\n"
    "                          on Windows, the named pipe that it stands for (default: the user's own)\n"
    "  --db PATH               SQLite file, or :memory: (default: $XDG_STATE_HOME/gameflow/gameflow.db;\n"
    "                          on Windows, %LOCALAPPDATA%\\GameFlow\\gameflow.db)\n"
    "  --config DIR            apply this folder now, on each save and on SIGHUP (default: the stored "
    "rules)\n"
    "  --sync normal|full      normal survives a killed process; full also survives power loss\n"
    "  --listen HOST:PORT      also serve TCP, without encryption; needs a token file\n"
    "  --token-file FILE       the token for full access over TCP\n"
    "  --read-token-file FILE  the token for read-only access over TCP\n"
    "  --retain-days N         prune history older than N days\n"
    "  --retain-events N       keep each instance's latest N events\n"
    "  --expire-instances DURATION\n"
    "                          delete an instance that has been unused and unchanged so long: 12h, 7d\n"
    "  --help, --version\n"
    "\n"
    "Examples:\n"
    "  gameflowd --config rules/\n"
    "  gameflowd --socket /tmp/test.sock --db :memory:\n"
    "  gameflowd --listen 127.0.0.1:7777 --token-file ~/.gameflow-token --retain-days 30\n";

static const struct option flags[] = {
    {"socket", required_argument, NULL, 's'},
    {"db", required_argument, NULL, 'd'},
    {"config", required_argument, NULL, 'c'},
    {"sync", required_argument, NULL, 'y'},
    {"listen", required_argument, NULL, 'l'},
    {"token-file", required_argument, NULL, 't'},
    {"read-token-file", required_argument, NULL, 'r'},
    {"retain-days", required_argument, NULL, 'D'},
    {"retain-events", required_argument, NULL, 'E'},
    {"expire-instances", required_argument, NULL, 'X'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

static int read_days(const char *text, int64_t *microseconds, struct fault *fault) {
    char *end;
    double days = strtod(text, &end);
    if (*end || !(days >= 1e-6 && days <= 36500))
        return FAULT(fault, "--retain-days takes a number above 0 and up to 36500, not '%s'.", text);
    *microseconds = (int64_t)(days * (double)DAY_US);
    return 0;
}

static int read_expiry(const char *text, int64_t *span_us, struct fault *fault) {
    if (duration_parse(slice_of(text), span_us) && *span_us >= SECOND_US && *span_us <= 36500 * DAY_US)
        return 0;
    return FAULT(
        fault,
        "--expire-instances takes a duration with its unit, such as 90m or 7d, from 1s to 36500d; not '%s'.",
        text);
}

static int read_flag(int flag, const char *value, struct settings *settings, struct fault *fault) {
    switch (flag) {
    case 's': return address_parse(value, &settings->socket, fault);
    case 'l': return address_parse_tcp(value, &settings->listen, fault);
    case 't': return token_file_read(value, settings->token, fault);
    case 'r': return token_file_read(value, settings->read_token, fault);
    case 'D': return read_days(value, &settings->retain_us, fault);
    case 'X': return read_expiry(value, &settings->expire_us, fault);
    case 'd': settings->db = value; return 0;
    case 'c': settings->config = value; return 0;
    case 'y':
        settings->sync_full = strcmp(value, "full") == 0;
        if (settings->sync_full || strcmp(value, "normal") == 0) return 0;
        return FAULT(fault, "--sync takes normal or full, not '%s'.", value);
    default:
        if (slice_to_int(slice_of(value), &settings->retain_events) && settings->retain_events > 0) return 0;
        return FAULT(fault, "--retain-events takes a whole number above 0, not '%s'.", value);
    }
}

static int complete(struct settings *settings, struct fault *fault) {
    if (!*settings->socket.path && !settings->socket.tcp && address_parse(NULL, &settings->socket, fault))
        return -1;
    if (settings->socket.tcp) return FAULT(fault, "--socket takes a path. For TCP use --listen.");
    if (settings->listen.tcp && !*settings->token && !*settings->read_token)
        return FAULT(fault, "--listen needs --token-file or --read-token-file. Make a token with: %s",
                     user_files_token_command);
    if (*settings->token && strcmp(settings->token, settings->read_token) == 0)
        return FAULT(fault, "The full token and the read-only token are the same. Make them differ.");
    if (settings->db) return 0;
    settings->db = settings->default_db;
    return user_files_format_database(settings->default_db, sizeof settings->default_db, fault);
}

int settings_parse(int argc, char **argv, struct settings *settings, struct fault *fault) {
    *settings = (struct settings){0};
    opterr = 0;
    for (int flag, index = 0, at = optind; (flag = getopt_long(argc, argv, "+:h", flags, &index)) != -1;
         at = optind) {
        if (flag == 'h' || flag == 'v') {
            fputs(flag == 'h' ? help : "gameflowd " GAMEFLOW_VERSION "\n", stdout);
            return 1;
        }
        /* getopt takes --token for --token-file, and the message would then quote the secret as a file's
         * name. */
        int length = (int)strcspn(argv[at], "=");
        if (flag == '?' || (flag != ':' && (size_t)length != strlen(flags[index].name) + 2))
            return FAULT(fault, "There is no option %.*s. See gameflowd --help.", length, argv[at]);
        if (flag == ':' || !*optarg)
            return FAULT(fault, "%.*s needs a value. See gameflowd --help.", length, argv[at]);
        if (read_flag(flag, optarg, settings, fault)) return -1;
    }
    if (optind < argc)
        return FAULT(fault, "Unexpected argument '%s'. A config folder is given with --config.",
                     argv[optind]);
    return complete(settings, fault);
}
