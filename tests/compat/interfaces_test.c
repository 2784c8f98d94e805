/* No command, flag, route, method or option is gone. Each list comes from the release itself. */
#include "tests/compat/release.h"
#include <unistd.h>

struct help_flag {
    const char *name, *value; /* a switch has no value */
};

/* From lines such as "  --db PATH   what it does". It ends with a NULL name. */
static struct help_flag *flags_in(const char *help) {
    struct help_flag *flags = scratch_memory(strlen(help) * sizeof *flags), *next = flags;
    for (char **line = split(help, "\n"); *line; line++) {
        if (strncmp(*line, "  --", 4) != 0) continue;
        char *gap = strstr(*line + 2, "  ");
        if (gap) *gap = '\0';
        for (char **word = split(*line, " ,"); *word; word++) {
            if (strncmp(*word, "--", 2) == 0)
                (next++)->name = *word;
            else
                next[-1].value = *word;
        }
    }
    return flags;
}

static char **lines_from_source(const char *sed_script, const char *file) {
    return split(run(0, text("sed -nE '%s' '%s/%s'", sed_script, release_path("source"), file)), "\n");
}

/* Completion offers exactly the flags that a command takes, and --help ends it once they are parsed. */
static void assert_takes(const char *command, const struct help_flag *flags) {
    const char *offered = run(0, text("gameflow __complete %s --", command)), *words = "";
    for (; flags->name; flags++) {
        if (!strstr(offered, text("%s\n", flags->name))) STOP("%s has lost %s", command, flags->name);
        words = text("%s %s%s", words, flags->name, flags->value ? "=1" : "");
    }
    run(0, text("gameflow %s --help %s", command, words));
}

TEST(no_command_or_flag_of_the_cli_is_gone) {
    run(2, "gameflow status --help --no-such-flag");
    run(2, "gameflow no-such-command --help");
    const struct help_flag *shared = flags_in(release_cli("--help"));
    assert_non_null(shared->name);
    for (char **command = split(release_cli("__complete ''"), "\n"); *command; command++) {
        assert_takes(*command, flags_in(release_cli(text("%s --help", *command))));
        assert_takes(*command, shared);
    }
}

TEST(exit_statuses_keep_their_meaning) {
    static const struct {
        int status;
        const char *words;
    } cases[] = {{0, "canchange Global Loading"},
                 {1, "canchange Global GameOver"},
                 {2, "get NoSuchChannel"},
                 {3, "status --address ./nothing"},
                 {4, "wait AI=Never --timeout 0.05"},
                 {5, "instances --delete nothing"}};
    daemon_start(text("--config '%s'", release_path("source/tests/fixtures/game")));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run(cases[i].status, text("'%s' %s", release_path("bin/gameflow"), cases[i].words));
        run(cases[i].status, text("gameflow %s", cases[i].words));
    }
}

static char **daemon_values(const char *placeholder) {
    if (strchr(placeholder, '|')) return split(placeholder, "|");
    if (strcmp(placeholder, "HOST:PORT") == 0) return split("127.0.0.1:7777", " ");
    if (strcmp(placeholder, "N") == 0) return split("30", " ");
    return split("token", " ");
}

/* It judges each flag as it comes, and --help ends it before it opens anything. */
TEST(no_flag_of_the_daemon_is_gone) {
    write_file("token", "a-token-that-is-long-enough\n");
    run(0, "chmod 600 token");
    run(2, "gameflowd --no-such-flag --help");
    const struct help_flag *flag = flags_in(run(0, text("'%s' --help", release_path("bin/gameflowd"))));
    assert_non_null(flag->name);
    for (; flag->name; flag++) {
        if (!flag->value) {
            run(0, text("gameflowd %s --help", flag->name));
            continue;
        }
        for (char **value = daemon_values(flag->value); *value; value++)
            run(0, text("gameflowd %s %s --help", flag->name, *value));
    }
}

/* With every flag that the release's inspector has. Returns its address, without "http://". */
static const char *inspector_start(const char *program) {
    static const char values[] = "{address: ./socket, instance: default, db: db, port: '0'}";
    const char *words = "";
    for (char **row = split(run(0, text("grep -oE '\"[a-z-]+\", (no|required)_argument' '%s'",
                                        release_path("source/tools/inspector/main.c"))),
                            "\n");
         *row; row++) {
        const char *name = split(*row, "\"")[0];
        words = text("%s --%s %s", words, name, text_at(parse(values), name));
    }
    assert_contains(words, "--no-open");
    struct process *inspector = process_start(text("exec '%s' %s", program, words));
    process_await(inspector, "http://");
    return split(strstr(process_await(inspector, "\n"), "http://") + strlen("http://"), "\n")[0];
}

static long http_status(const char *address, const char *route) {
    const char *host = split(address, "/")[0];
    struct peer *peer = peer_connect(text("tcp://%s", host));
    send_bytes(peer, slice_of(text("GET %sapi/%s?channel=Global&type=Pawn HTTP/1.0\r\nHost: %s\r\n\r\n",
                                   address + strlen(host), route, host)));
    const char *reply = peer_read_to_end(peer);
    assert_contains(reply, "HTTP/1.");
    peer_close(peer);
    return strtol(reply + strlen("HTTP/1.0 "), NULL, 10);
}

TEST(no_flag_or_route_of_the_inspector_is_gone) {
    release_daemon_start(text("--config '%s'", release_path("source/tests/fixtures/game")));
    release_cli("set Global Loading");
    const char *then = inspector_start(release_path("bin/gameflow-inspector"));
    const char *today = inspector_start(build_path("bin/gameflow-inspector"));
    assert_int_equal(http_status(today, "source"), 200);
    for (char **route = lines_from_source("s/^ *\\{\"([a-z_]+)\", \\.ask.*/\\1/p", "tools/inspector/api.c");
         *route; route++) {
        long wanted = http_status(then, *route), got = http_status(today, *route);
        if (got != wanted) STOP("the route %s gave %ld, and gives %ld", *route, wanted, got);
    }
}

/* An argument for each letter in a method's row, each followed by a comma. */
static const char *arguments_for(const char *types) {
    const char *arguments = "";
    for (; *types; types++) {
        const char *sample = "AI";
        if (*types == 'l') sample = "[]";
        if (*types == 'u' || *types == 'i') sample = "1";
        if (*types == 'b') sample = "true";
        arguments = text("%s%s, ", arguments, sample);
    }
    return arguments;
}

/* A method names the first option that it lacks, and does not run. */
static const char *refusal_of(struct peer *peer, const char *method, const char *types, const char *options) {
    send_call(peer, method, text("[%s{%s no_such_option: 1}]", arguments_for(types), options));
    const char *message = text_at(next_reply(peer), "2.1");
    if (!strstr(message, "no_such_option")) STOP("%s with {%s}: %s", method, options, message);
    return message;
}

TEST(no_method_or_option_of_the_protocol_is_gone) {
    release_daemon_start("");
    process_await(process_start("exec gameflowd --socket today --db :memory:"), "ready\n");
    struct peer *then = peer_connect("socket"), *today = peer_connect("today");
    for (char **row = lines_from_source("s/^ *\\{\"([a-z_]+)\", method_[^\"]*\"([a-zA-Z]*)\".*/\\1 \\2/p",
                                        "server/service/methods.c");
         *row; row++) {
        const char *method = split(*row, " ")[0], *types = strchr(*row, ' ') + 1, *options = "";
        const char *listed = strstr(refusal_of(then, method, types, ""), "It takes: ");
        assert_non_null(listed);
        for (char **option = split(listed + strlen("It takes: "), ", ."); *option; option++)
            if (strcmp(*option, "none") != 0) options = text("%s%s: null, ", options, *option);
        refusal_of(today, method, types, options);
    }
}

TEST(todays_cli_reads_and_writes_a_daemon_that_was_not_restarted_after_an_upgrade) {
    release_daemon_start("");
    run(0, "gameflow set Global Loading");
    assert_contains(run(0, "gameflow status"), "Loading");
    assert_contains(run(0, "gameflow history"), "Loading");
    churn(peer_connect("socket"), 2500);
    assert_matches(parse(run(0, "gameflow stats AI --json")), "{states: [{visits: 1250}, {visits: 1250}]}");
    run(0, "gameflow export run.gfrec");
    assert_string_equal(run(0, "gameflow history --json --db run.gfrec"), run(0, "gameflow history --json"));
}

RUN_TESTS(CASE(no_command_or_flag_of_the_cli_is_gone), CASE(exit_statuses_keep_their_meaning),
          CASE(no_flag_of_the_daemon_is_gone), CASE(no_flag_or_route_of_the_inspector_is_gone),
          CASE(no_method_or_option_of_the_protocol_is_gone),
          CASE(todays_cli_reads_and_writes_a_daemon_that_was_not_restarted_after_an_upgrade))
