#include "tools/bench/rig.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <libgen.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char folder[128], build[256];

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("gameflow-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void must(gf_client *client, gf_result result) {
    if (result) die("%s: %s", gf_result_name(result), gf_last_error(client));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void remove_scratch(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void rig_init(const char *other_build) {
    char self[sizeof build] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        die("cannot find this program: %s", strerror(errno));
    snprintf(build, sizeof build, "%s", other_build ? other_build : dirname(dirname(self)));
    /* Not /tmp, which is often in memory and would flatter every commit. */
    snprintf(folder, sizeof folder, "%.64s/gameflow-bench-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/var/tmp");
    if (!mkdtemp(folder)) die("cannot make %s: %s", folder, strerror(errno));
    atexit(remove_scratch);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max < 8192 ? files.rlim_max : 8192;
    setrlimit(RLIMIT_NOFILE, &files);
    signal(SIGPIPE, SIG_IGN);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

struct path scratch(const char *format, ...) {
    struct path path;
    size_t used = (size_t)snprintf(path.text, sizeof path.text, "%s/", folder);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text + used, sizeof path.text - used, format, arguments);
    va_end(arguments);
    return path;
}

struct path built(const char *name) {
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", build, name);
    return path;
}

FILE *create_config(const char *config, const char *name) {
    mkdir(scratch("%s", config).text, 0700);
    FILE *file = fopen(scratch("%s/%s", config, name).text, "we");
    if (!file) die("cannot write %s: %s", name, strerror(errno));
    return file;
}

struct path game_rules(void) {
    FILE *file = create_config("game", "flow.yaml");
    fputs("channels:\n  Global:\n    initial: InGame.Playing\n    rules:\n"
          "      MainMenu: {allow: [Loading, Options, Credits]}\n"
          "      Loading: {allow: [InGame, MainMenu]}\n"
          "      InGame.Playing: {allow: [InGame.Paused, GameOver]}\n"
          "      InGame.Paused: {allow: [InGame.Playing, MainMenu]}\n"
          "      GameOver: {allow: [MainMenu, Credits]}\n",
          file);
    fclose(file);
    return scratch("game");
}

pid_t fork_helper(void) {
    pid_t process = fork();
    if (process < 0) die("cannot fork: %s", strerror(errno));
    if (process == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    return process;
}

pid_t spawn(const char *const *words) {
    pid_t process = fork_helper();
    if (process) return process;
    dup2(open(scratch("log").text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    execvp(words[0], (char *const *)words);
    _exit(127);
}

void stop(pid_t process) {
    kill(process, SIGTERM);
    waitpid(process, NULL, 0);
}

bool finished(pid_t process, bool wait) {
    int status = 0;
    if (waitpid(process, &status, wait ? 0 : WNOHANG) == 0) return false;
    if (status) die("a command failed with status %d", WEXITSTATUS(status));
    return true;
}

double peak_mib_when_finished(pid_t process) {
    int status = 0;
    struct rusage usage = {0};
    if (wait4(process, &status, 0, &usage) < 0 || status)
        die("a command failed with status %d", WEXITSTATUS(status));
    return (double)usage.ru_maxrss / 1024;
}

double process_figure(pid_t process, const char *key, bool all_threads) {
    char line[256];
    glob_t found = {0};
    double sum = 0;
    snprintf(line, sizeof line, "/proc/%d/%sstatus", (int)process, all_threads ? "task/*/" : "");
    glob(line, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "re");
        while (file && fgets(line, sizeof line, file))
            if (strncmp(line, key, strlen(key)) == 0) sum += strtod(line + strlen(key) + 1, NULL);
        if (file) fclose(file);
    }
    globfree(&found);
    return sum;
}

int connect_to(const char *socket_path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%.107s", socket_path);
    for (double give_up = now_us() + 30e6; now_us() < give_up; usleep(100)) {
        int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (connect(fd, (struct sockaddr *)&address, sizeof address) == 0) return fd;
        close(fd);
    }
    die("nothing listens on %s; is the server installed?", socket_path);
}

struct server start_daemon(const char *name, const char *config, const char *const *extra) {
    struct server server = {.socket = scratch("%s.sock", name)};
    struct path program = built("bin/gameflowd"), db = scratch("%s.db", name);
    const char *words[12] = {program.text, "--socket", server.socket.text, "--db", db.text};
    size_t count = 5;
    if (config) {
        words[count++] = "--config";
        words[count++] = config;
    }
    while (extra && *extra) words[count++] = *extra++;
    server.process = spawn(words);
    close(connect_to(server.socket.text));
    return server;
}

gf_client *open_client(const struct server *server, const char *instance) {
    gf_client *client;
    gf_error error;
    if (gf_open(&(gf_options){.name = "bench",
                              .address = server->socket.text,
                              .instance = instance,
                              .timeout_ms = 30000,
                              .error = &error},
                &client))
        die("%s", error.message);
    return client;
}
