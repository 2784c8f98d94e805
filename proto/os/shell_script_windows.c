/* Batch files, which only cmd can run. It reads its command line as code, by rules of its own. */
#include "proto/os/shell.h"

#include "proto/os/file.h"
#include "proto/os/path.h"
#include "proto/os/self.h"
#include <stdlib.h>
#include <windows.h>

/* cmd expands a variable once, so a % that comes out of one stays text. */
#define LINE_VARIABLE "GAMEFLOW_COMMAND_LINE"
/* Of the 8,191 that cmd takes, with room for its own name and options. */
#define LONGEST_LINE 8000

static bool is_script(slice path) {
    return slice_ends_fold(path, ".bat") || slice_ends_fold(path, ".cmd");
}

static bool look_in(slice folder, const char *name, struct buffer *found) {
    static const char *const endings[] = {"", ".com", ".exe", ".bat", ".cmd", NULL};
    bool has_ending = strchr(path_last_part(name), '.') != NULL;
    for (const char *const *ending = has_ending ? endings : endings + 1; *ending; ending++) {
        found->len = 0;
        for (size_t i = 0; i < folder.len; i++)
            if (folder.ptr[i] != '"') buffer_add_char(found, folder.ptr[i]);
        buffer_printf(found, "%s%s%s", folder.len ? "\\" : "", name, *ending);
        struct file_status status;
        if (file_look(buffer_text(found), &status) == 0 && status.kind == FILE_IS_REGULAR) return true;
    }
    return false;
}

/* As cmd looks: here, and then for a bare name on PATH, which may be too long for self_variable. */
static bool find_program(const char *name, struct buffer *found) {
    if (look_in(slice_of(""), name, found)) return true;
    const char *folders = path_last_part(name) == name ? getenv("PATH") : NULL;
    while (folders && *folders) {
        slice folder = {folders, strcspn(folders, ";")};
        if (look_in(folder, name, found)) return true;
        folders += folder.len + strspn(folders + folder.len, ";");
    }
    return false;
}

/* A script compares %1 with its quotes, so they come only where they must. It may hand them on to a program,
 * for which backslashes before a quote are doubled. */
static void add_argument(struct buffer *line, const char *text) {
    bool is_quoted = !*text || strpbrk(text, " \t\"&|<>^()%!,;=");
    buffer_add_text(line, is_quoted ? " \"" : " ");
    for (; *text; text++) {
        char after_backslashes = text[strspn(text, "\\")];
        bool is_before_quote = after_backslashes == '"' || (is_quoted && !after_backslashes);
        if (is_before_quote) buffer_add_char(line, *text);
        buffer_add_char(line, *text);
    }
    if (is_quoted) buffer_add_char(line, '"');
}

static int publish_line(const char *script, const char *const *arguments, struct fault *fault) {
    for (const char *const *argument = arguments; *argument; argument++)
        if (strpbrk(*argument, "\r\n"))
            return FAULT(fault, "A batch file cannot take an argument with a line break");
    struct buffer line = {0};
    buffer_add_text(&line, path_last_part(script) == script ? "\".\\" : "\"");
    for (; *script; script++) buffer_add_char(&line, (char)(*script == '/' ? '\\' : *script));
    buffer_add_char(&line, '"');
    for (; *arguments; arguments++) add_argument(&line, *arguments);
    wchar_t wide[LONGEST_LINE + 1];
    bool fits = MultiByteToWideChar(CP_UTF8, 0, buffer_text(&line), -1, wide, LONGEST_LINE + 1) > 0;
    bool had_memory = !line.failed;
    buffer_free(&line);
    if (!fits) return FAULT(fault, "A batch file's command line is limited to %d characters", LONGEST_LINE);
    if (!had_memory || !SetEnvironmentVariableW(L"" LINE_VARIABLE, wide))
        return FAULT(fault, "Out of memory");
    return 0;
}

int shell_prepare_command(const char *const *words, struct shell_command *command, struct fault *fault) {
    static struct buffer found, interpreter;
    static const char *wrapped[] = {NULL, "/d /e:on /v:off /s /c \"%" LINE_VARIABLE "%\"", NULL};
    *command = (struct shell_command){.words = words};
    if (!find_program(words[0], &found)) return 0;
    if (slice_ends_fold(buffer_slice(&found), ".ps1"))
        return FAULT(fault, "It is a PowerShell script. Put 'powershell -File' before it");
    if (!is_script(buffer_slice(&found))) return 0;
    if (publish_line(buffer_text(&found), words + 1, fault)) return -1;
    const char *root = self_variable("SystemRoot");
    buffer_clear(&interpreter);
    buffer_printf(&interpreter, "%s\\System32\\cmd.exe", root ? root : "C:\\Windows");
    if (interpreter.failed) return FAULT(fault, "Out of memory");
    wrapped[0] = buffer_text(&interpreter);
    *command = (struct shell_command){.words = wrapped, .is_quoted = true};
    return 0;
}
