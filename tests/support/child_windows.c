#include "tests/support/child.h"

#include "tests/support/wide_windows.h"
#include <fcntl.h>
#include <io.h>

struct child {
    HANDLE process, output;
};

typedef LONG(WINAPI *process_call)(HANDLE process);

static void (*find_call(const wchar_t *library, const char *name))(void) {
    FARPROC call = GetProcAddress(GetModuleHandleW(library), name);
    if (!call) STOP("this Windows has no %s", name);
    return (void (*)(void))call;
}

/* Takes the next word of a command, without its single quotes. NULL at the end. */
static char *take_word(const char **rest) {
    const char *at = *rest + strspn(*rest, " ");
    if (!*at) return NULL;
    char *word = scratch_memory(strlen(at) + 1), *end = word;
    for (bool quoted = false; *at && (quoted || *at != ' '); at++) {
        if (!quoted && strchr("|&;<>()$`*\"", *at)) STOP("there is no shell here for: %s", *rest);
        if (*at == '\'')
            quoted = !quoted;
        else
            *end++ = *at;
    }
    *rest = at;
    return word;
}

/* So that the C runtime reads the same word back. Backslashes count double before a quote. */
static void add_quoted(struct buffer *line, const char *word) {
    buffer_add_char(line, '"');
    for (const char *at = word; *at; at++) {
        char next = at[strspn(at, "\\")];
        if (next == '"' || !next) buffer_add_char(line, '\\');
        buffer_add_char(line, *at);
    }
    buffer_add_text(line, "\" ");
}

/* Notes a variable's name and its old value in `saved`, and sets it. */
static void set_for_child(struct buffer *saved, const char *name, const char *value) {
    const wchar_t *old = _wgetenv(WIDE(name));
    const char *pair[] = {name, old ? text("%s", NARROW(old)) : NULL};
    buffer_add(saved, pair, sizeof pair);
    system_set_variable(name, value);
}

static void restore_variables(struct buffer *saved) {
    const char **pairs = BUFFER_ITEMS(saved, const char *);
    for (size_t left = BUFFER_COUNT(saved, const char *); left; left -= 2)
        system_set_variable(pairs[left - 2], pairs[left - 1]);
    buffer_free(saved);
}

static const char *command_line(const char *command, struct buffer *saved) {
    char *word = take_word(&command);
    for (char *equals; word && (equals = strchr(word, '=')); word = take_word(&command)) {
        *equals = '\0';
        set_for_child(saved, word, equals + 1);
    }
    if (word && strcmp(word, "exec") == 0) word = take_word(&command);
    struct buffer line = {0};
    for (; word; word = take_word(&command)) add_quoted(&line, word);
    const char *kept = text("%s", buffer_text(&line));
    buffer_free(&line);
    return kept;
}

/* A pipe that is read with a time limit must have a name. */
static void make_output_pipe(HANDLE *ours, HANDLE *theirs) {
    static unsigned made;
    const char *name = text("\\\\.\\pipe\\test-output-%lu-%u", GetCurrentProcessId(), made++);
    *ours = CreateNamedPipeA(name, PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED, PIPE_REJECT_REMOTE_CLIENTS, 1,
                             65536, 65536, 0, NULL);
    *theirs = CreateFileA(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (*ours == INVALID_HANDLE_VALUE || *theirs == INVALID_HANDLE_VALUE) abort();
}

/* Its members end with this process, however that ends. */
static HANDLE job_of_children(void) {
    static HANDLE job;
    if (job) return job;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    job = CreateJobObjectW(NULL, NULL);
    if (!SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits)) abort();
    return job;
}

void child_start(struct process *process, const char *command) {
    struct child *child = scratch_memory(sizeof *child);
    struct buffer saved = {0};
    set_for_child(&saved, "PATH", text("%s;%s", build_path("bin"), build_path("tests")));
    const char *line = command_line(command, &saved);

    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    HANDLE input;
    if (!CreatePipe(&startup.hStdInput, &input, NULL, 0)) abort();
    make_output_pipe(&child->output, &startup.hStdOutput);
    startup.hStdError = startup.hStdOutput;
    SetHandleInformation(startup.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(startup.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

    PROCESS_INFORMATION started;
    BOOL has_started =
        CreateProcessW(NULL, WIDE(line), NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, &started);
    DWORD error = GetLastError();
    restore_variables(&saved);
    CloseHandle(startup.hStdInput);
    CloseHandle(startup.hStdOutput);
    if (!has_started) STOP("cannot start %s: error %lu", line, error);
    AssignProcessToJobObject(job_of_children(), started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    child->process = started.hProcess;
    process->id = (pid_t)started.dwProcessId;
    process->input = _open_osfhandle((intptr_t)input, _O_WRONLY | _O_BINARY);
    process->child = child;
}

ptrdiff_t child_listen(struct process *process, int patience_ms) {
    HANDLE output = process->child->output;
    char block[65536];
    OVERLAPPED reading = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    DWORD count = 0;
    bool is_silent = false;
    if (ReadFile(output, block, sizeof block, NULL, &reading) || GetLastError() == ERROR_IO_PENDING) {
        is_silent = WaitForSingleObject(reading.hEvent, (DWORD)patience_ms) == WAIT_TIMEOUT;
        if (is_silent) CancelIoEx(output, &reading);
        GetOverlappedResult(output, &reading, &count, TRUE);
    }
    CloseHandle(reading.hEvent);
    for (DWORD i = 0; i < count; i++)
        if (block[i] != '\r') buffer_add_char(&process->said, block[i]);
    return is_silent ? -1 : (ptrdiff_t)count;
}

/* As a console does it, but to this one process: a new thread in it runs the handlers. */
static void press(HANDLE process, uintptr_t key) {
    LPTHREAD_START_ROUTINE handlers = (LPTHREAD_START_ROUTINE)find_call(L"kernelbase", "CtrlRoutine");
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a thread's argument is a pointer */
    HANDLE thread = CreateRemoteThread(process, NULL, 0, handlers, (void *)key, 0, NULL);
    if (!thread) STOP("cannot send Ctrl-C: error %lu", GetLastError());
    CloseHandle(thread);
}

void child_signal(const struct process *process, int signal_number) {
    if (signal_number == SIGKILL)
        TerminateProcess(process->child->process, 128 + SIGKILL);
    else
        press(process->child->process, signal_number == SIGINT ? CTRL_C_EVENT : CTRL_BREAK_EVENT);
}

void child_close_input(struct process *process) {
    if (process->input >= 0) _close(process->input);
    process->input = -1;
}

int child_reap(struct process *process) {
    DWORD status = 0;
    CloseHandle(process->child->output);
    WaitForSingleObject(process->child->process, INFINITE);
    GetExitCodeProcess(process->child->process, &status);
    CloseHandle(process->child->process);
    return (int)status;
}

void child_set_frozen(const struct process *process, bool frozen) {
    process_call change = (process_call)find_call(L"ntdll", frozen ? "NtSuspendProcess" : "NtResumeProcess");
    assert_int_equal(change(process->child->process), 0);
}

int child_fork(void (*work)(void *context), void *context) {
    (void)work, (void)context;
    STOP("a test that forks must begin with POSIX_ONLY");
}
