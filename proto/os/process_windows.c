/* Ctrl-C, Ctrl-Break and the closing of the console reach every process of the console, each on a new thread.
 */
#include "proto/os/process.h"

#include "proto/os/file.h"
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <windows.h>

#define RETRY_MS 10
#define REMOVAL_PATIENCE_MS 10000

/* Keeps MinGW's start-up code from expanding a * or ? in an argument, which may be a tag or a marker's text.
 */
int _dowildcard = 0; /* NOLINT(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

const char process_url_opener[] = "explorer";

static atomic_bool catches_stops, is_ending;
static atomic_int caught_stop;
static SRWLOCK doomed_lock = SRWLOCK_INIT;
static const char *doomed_path;

/* The job ends its processes when its one handle closes, as ours ends. Children are born into it, so none of
 * theirs can slip out; and we cannot leave it again. */
void process_tie_children(bool tied) {
    static HANDLE job;
    if (!tied || job) return;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    job = CreateJobObjectW(NULL, NULL);
    if (job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, GetCurrentProcess());
}

int process_become(const char *program, const char *const *words) {
    (void)program, (void)words;
    return ENOSYS;
}

static bool try_removal(void) {
    AcquireSRWLockShared(&doomed_lock);
    os_error error = doomed_path ? file_remove(doomed_path) : 0;
    ReleaseSRWLockShared(&doomed_lock);
    return !error || os_error_is(error, OS_MISSING);
}

/* A second Ctrl-C does not wait. */
static void remove_doomed_file(void) {
    int patience_ms = atomic_exchange(&is_ending, true) ? 0 : REMOVAL_PATIENCE_MS;
    for (; !try_removal() && patience_ms > 0; patience_ms -= RETRY_MS) Sleep(RETRY_MS);
}

static BOOL WINAPI on_stop(DWORD event) {
    if (!catches_stops) {
        remove_doomed_file();
        return FALSE;
    }
    bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    caught_stop = is_key ? SIGINT : SIGTERM;
    if (!is_key) Sleep(INFINITE); /* to return would end us before the system's few seconds are up */
    return TRUE;
}

static void listen_for_stops(void) {
    static bool listens;
    if (!listens) listens = SetConsoleCtrlHandler(on_stop, TRUE);
}

void process_catch_stops(void) {
    catches_stops = true;
    listen_for_stops();
}

int process_caught_stop(void) {
    return caught_stop;
}

void process_relay_stops(int child_id) {
    (void)child_id;
}

void process_remove_if_killed(const char *path) {
    AcquireSRWLockExclusive(&doomed_lock);
    doomed_path = path;
    ReleaseSRWLockExclusive(&doomed_lock);
    if (path) listen_for_stops();
}

bool process_is_ending(void) {
    return is_ending;
}

/* A write is not interrupted here; but Ctrl-C also reaches the reader, whose end breaks the pipe. */
void process_break_waits_on(int signal_number) {
    (void)signal_number;
}

/* Such a write is only ever an error here. */
void process_survive_closed_pipes(void) {
}
void process_survive_file_size_limit(void) {
}

/* Only "not read-only" means anything. */
int process_new_file_mode(void) {
    return 0666;
}
