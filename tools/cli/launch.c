/* run and inspect: the commands that start other programs. */
#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/export.h"
#include "tools/cli/output_file.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONGEST_TMPDIR 64 /* a socket's path is short */

struct sandbox {
    char folder[LONGEST_TMPDIR + 32], socket[LONGEST_TMPDIR + 48], db[LONGEST_TMPDIR + 48],
        log[LONGEST_TMPDIR + 48], config[LONGEST_TMPDIR + 48];
    pid_t daemon;
};

static volatile sig_atomic_t child, stop_signal;

/* The program that was built or installed beside this one, else the one on PATH. Returns only on failure. */
static void exec_sibling(const char *const *words) {
    char path[4400];
    ssize_t length = readlink("/proc/self/exe", path, 4096);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (slash) {
        snprintf(slash + 1, 256, "%s", words[0]);
        execv(path, (char *const *)words);
    }
    execvp(words[0], (char *const *)words);
}

int command_inspect(const struct cli *cli) {
    static const enum flag passed[] = {FLAG_address, FLAG_instance, FLAG_db, FLAG_port, FLAG_no_open};
    static char names[COUNT_OF(passed)][32];
    const char *words[2 * COUNT_OF(passed) + 2] = {"gameflow-inspector"};
    for (size_t i = 0, count = 1; i < COUNT_OF(passed); i++) {
        if (!cli->flags[passed[i]]) continue;
        snprintf(names[i], sizeof names[i], "%s", flag_name(passed[i]));
        words[count++] = names[i];
        if (flag_rows[passed[i]].value) words[count++] = cli->flags[passed[i]];
    }
    session_export_token(cli);
    exec_sibling(words);
    fail(STATUS_USAGE,
         "Cannot start gameflow-inspector (%s). It is built when libmicrohttpd is there: install "
         "libmicrohttpd-dev and graphviz, then run make.",
         strerror(errno));
}

static int status_of(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/* The terminal sends Ctrl-C to the command as well; what another process sends us is passed on. */
static void on_signal(int number, siginfo_t *info, void *unused) {
    (void)unused;
    stop_signal = number;
    if (child > 0 && info->si_code != SI_KERNEL) kill(child, number);
}

static pid_t fork_child(void) {
    fflush(NULL);
    pid_t process = fork();
    if (process < 0) notice("Cannot start a process: %s.", strerror(errno));
    if (process == 0) prctl(PR_SET_PDEATHSIG, SIGTERM);
    return process;
}

static void make_sandbox(struct sandbox *sandbox) {
    const char *temporary = getenv("TMPDIR");
    snprintf(sandbox->folder, sizeof sandbox->folder, "%s/gameflow-run-XXXXXX",
             temporary && *temporary == '/' && strlen(temporary) <= LONGEST_TMPDIR ? temporary : "/tmp");
    if (!mkdtemp(sandbox->folder))
        fail(STATUS_USAGE, "Cannot make a folder like %s: %s.", sandbox->folder, strerror(errno));
    snprintf(sandbox->socket, sizeof sandbox->socket, "%s/socket", sandbox->folder);
    snprintf(sandbox->db, sizeof sandbox->db, "%s/db", sandbox->folder);
    snprintf(sandbox->log, sizeof sandbox->log, "%s/log", sandbox->folder);
    snprintf(sandbox->config, sizeof sandbox->config, "%s/config", sandbox->folder);
}

/* The daemon takes a folder. Through a link, it still follows the file's saves. */
static bool link_config_file(const struct sandbox *sandbox, const char *file) {
    char target[PATH_MAX], link[PATH_MAX];
    snprintf(link, sizeof link, "%s/%s", sandbox->config, basename(file));
    if (realpath(file, target) && mkdir(sandbox->config, 0700) == 0 && symlink(target, link) == 0)
        return true;
    notice("Cannot link to %s from %s: %s.", file, sandbox->config, strerror(errno));
    return false;
}

static void show_log(const struct sandbox *sandbox) {
    FILE *log = fopen(sandbox->log, "re");
    for (int c; log && (c = fgetc(log)) != EOF;) fputc(c, stderr);
    if (log) fclose(log);
}

static bool start_daemon(struct sandbox *sandbox, const char *config) {
    if (config && config_path_is_file(config)) {
        if (!link_config_file(sandbox, config)) return false;
        config = sandbox->config;
    }
    int ready[2];
    if (pipe2(ready, O_CLOEXEC) != 0) return false;
    sandbox->daemon = fork_child();
    if (sandbox->daemon == 0) {
        setpgid(0, 0); /* so that Ctrl-C leaves it up for the recording */
        dup2(ready[1], STDOUT_FILENO);
        dup2(open(sandbox->log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDERR_FILENO);
        exec_sibling((const char *[]){"gameflowd", "--socket", sandbox->socket, "--db", sandbox->db,
                                      config ? "--config" : NULL, config, NULL});
        fprintf(stderr, "Cannot start gameflowd: %s.\n", strerror(errno));
        _exit(1);
    }
    close(ready[1]);
    char word[8];
    bool is_up = read(ready[0], word, sizeof word) > 0;
    close(ready[0]);
    return is_up;
}

static int run_command(char *const *words) {
    child = stop_signal ? 0 : fork_child();
    if (stop_signal && !child) return 128 + stop_signal;
    if (child == 0) {
        execvp(words[0], words);
        int error = errno;
        notice("Cannot run %s: %s.", words[0], strerror(error));
        _exit(error == ENOENT ? 127 : 126);
    }
    int status = child > 0 ? status_of(child) : 126;
    child = 0;
    return status;
}

/* In a process of its own, so that a failure still lets us clean up and keep the command's status. */
static int record(const struct cli *cli, const struct sandbox *sandbox) {
    pid_t process = fork_child();
    if (process) return process > 0 ? status_of(process) : STATUS_USAGE;
    struct cli local = *cli;
    FLAG(&local, address) = sandbox->socket;
    gf_client *client = session_on_daemon(&local, NULL);
    session_prefer_only_instance(client);
    export_run(client, 0, FLAG(cli, record), FLAG(cli, force) != NULL);
    _exit(STATUS_DONE);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int command_run(const struct cli *cli) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    if (FLAG(cli, db) || FLAG(cli, address))
        fail(STATUS_USAGE, "run starts a private daemon, so it takes no --db or --address.");
    if (FLAG(cli, config) && config_path_is_file(FLAG(cli, config))) config_file_accept(FLAG(cli, config));
    if (FLAG(cli, record)) { /* better to learn now than after a long play-test that it cannot be written */
        output_begin(FLAG(cli, record), FLAG(cli, force) != NULL);
        output_discard();
    }
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i],
                  &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
    struct sandbox sandbox = {0};
    make_sandbox(&sandbox);
    bool is_up = start_daemon(&sandbox, FLAG(cli, config));
    int status = STATUS_NO_DAEMON;
    if (is_up) {
        setenv("GAMEFLOW_ADDRESS", sandbox.socket, 1);
        if (FLAG(cli, instance)) setenv("GAMEFLOW_INSTANCE", FLAG(cli, instance), 1);
        status = run_command(cli->arguments);
        int recorded = FLAG(cli, record) ? record(cli, &sandbox) : STATUS_DONE;
        if (!status) status = recorded;
        kill(sandbox.daemon, SIGTERM);
    }
    int daemon_status = sandbox.daemon > 0 ? status_of(sandbox.daemon) : 1;
    if (daemon_status) show_log(&sandbox);
    nftw(sandbox.folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return !is_up && daemon_status == STATUS_USAGE ? STATUS_USAGE : status;
}
