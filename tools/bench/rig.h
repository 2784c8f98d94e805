/* The benchmark's scratch folder, processes and clock. Any failure ends the program and all that it started.
 */
#ifndef BENCH_RIG_H
#define BENCH_RIG_H

#include <gameflow.h>
#include <stdio.h>
#include <stdnoreturn.h>
#include <sys/types.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct path {
    char text[512];
};

/* The programs are those of `other_build`, or with NULL those beside this one. */
void rig_init(const char *other_build);
noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void must(gf_client *client, gf_result result);

double now_us(void);

/* In the scratch folder; and in the build folder, such as "bin/gameflowd". */
struct path scratch(const char *format, ...) __attribute__((format(printf, 1, 2)));
struct path built(const char *name);

/* Opens FOLDER/NAME in the scratch folder for writing. */
FILE *create_config(const char *folder, const char *name);

/* A folder with the rules that all loads run under: a small game, whose Playing and Paused lead to each
 * other. */
struct path game_rules(void);

/* Its output goes to a log in the scratch folder. */
pid_t spawn(const char *const *words);
pid_t fork_helper(void);
void stop(pid_t process);

/* Waits for it, and dies unless it succeeded. Without `wait`, returns false if it is still running. */
bool finished(pid_t process, bool wait);

/* The same with `wait`, and gives its highest resident memory. */
double peak_mib_when_finished(pid_t process);

/* A number from /proc/PID/status, summed over its threads if `all_threads`; 0 if it is gone. */
double process_figure(pid_t process, const char *key, bool all_threads);

/* Waits for the server to listen. */
int connect_to(const char *socket_path);

struct server {
    pid_t process;
    struct path socket;
};

/* On NAME.sock and NAME.db. `config` and `extra` may be NULL. It returns once the daemon answers. */
struct server start_daemon(const char *name, const char *config, const char *const *extra);
gf_client *open_client(const struct server *server, const char *instance);

#endif
