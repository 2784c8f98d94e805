/* A console gets UTF-16, so its code page, which other programs share, is neither used nor changed. */
#include "proto/os/console.h"

#include "proto/base/utf8.h"
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#include <winternl.h>

#define PIECE_BYTES 4096

const char console_null_device[] = "NUL";

static HANDLE handle_of_stream(enum console_stream stream) {
    return GetStdHandle(stream == CONSOLE_OUTPUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

static bool is_console(HANDLE handle) {
    DWORD mode;
    return GetConsoleMode(handle, &mode);
}

static void pass_bytes_unchanged(FILE *file, DWORD standard) {
    if (_fileno(file) >= 0 && !is_console(GetStdHandle(standard))) _setmode(_fileno(file), _O_BINARY);
}

void console_init(void) {
    pass_bytes_unchanged(stdin, STD_INPUT_HANDLE);
    pass_bytes_unchanged(stdout, STD_OUTPUT_HANDLE);
    pass_bytes_unchanged(stderr, STD_ERROR_HANDLE);
    setvbuf(stderr, NULL, _IONBF, 0); /* the C runtime buffers one that is redirected */
}

/* The mode stays, since another command of a pipeline may still need it. Shells set their own. */
bool console_takes_escapes(enum console_stream stream) {
    HANDLE handle = handle_of_stream(stream);
    DWORD mode;
    return GetConsoleMode(handle, &mode) &&
           SetConsoleMode(handle, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

typedef NTSTATUS NTAPI file_query(HANDLE, IO_STATUS_BLOCK *, void *, ULONG, FILE_INFORMATION_CLASS);

/* An empty write would tell too, but the reader would take it for the end. */
bool console_probe_reader(void) {
    enum { PIPE_IS_CLOSING = 4 };
    HANDLE output = handle_of_stream(CONSOLE_OUTPUT);
    if (GetFileType(output) != FILE_TYPE_PIPE) return true;
    file_query *query = (file_query *)(void (*)(void))GetProcAddress(GetModuleHandleW(L"ntdll.dll"),
                                                                     "NtQueryInformationFile");
    IO_STATUS_BLOCK status;
    FILE_PIPE_LOCAL_INFORMATION pipe;
    if (!query || query(output, &status, &pipe, sizeof pipe, FilePipeLocalInformation) != 0) return true;
    return pipe.NamedPipeState != PIPE_IS_CLOSING;
}

/* No file takes the place of a missing standard handle here. */
os_error console_fill_closed(void) {
    return 0;
}

static bool write_wide(HANDLE console, slice piece) {
    wchar_t wide[PIECE_BYTES];
    DWORD count = (DWORD)MultiByteToWideChar(CP_UTF8, 0, piece.ptr, (int)piece.len, wide, PIECE_BYTES);
    for (DWORD done = 0, written; done < count; done += written)
        if (!WriteConsoleW(console, wide + done, count - done, &written, NULL) || !written) return false;
    return true;
}

static size_t write_console(HANDLE console, slice text) {
    size_t done = 0;
    while (done < text.len) {
        slice piece = utf8_cut(slice_from(text, done), PIECE_BYTES);
        if (!piece.len) piece.len = 1; /* it is no UTF-8 */
        if (!write_wide(console, piece)) break;
        done += piece.len;
    }
    return done;
}

size_t console_write(enum console_stream stream, slice text) {
    HANDLE handle = handle_of_stream(stream);
    if (is_console(handle)) return write_console(handle, text);
    size_t done = 0;
    for (DWORD written; done < text.len; done += written) {
        size_t left = text.len - done;
        DWORD size = left < MAXLONG ? (DWORD)left : MAXLONG;
        if (!WriteFile(handle, text.ptr + done, size, &written, NULL) || !written) break;
    }
    return done;
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The length of a last character that may lack its end. */
static size_t unfinished_length(slice text) {
    for (size_t len = 1; len < UTF8_LONGEST && len <= text.len; len++) {
        slice tail = slice_from(text, text.len - len);
        uint32_t point;
        if (!continues_character(*tail.ptr)) return utf8_decode(tail, &point) ? 0 : len;
    }
    return 0;
}

struct outlet {
    bool is_known, is_console;
    char held[UTF8_LONGEST]; /* the start of a character that the last call split */
    size_t held_len;
};

static void put_on_console(struct outlet *outlet, HANDLE console, slice text) {
    while (outlet->held_len && outlet->held_len < UTF8_LONGEST && text.len &&
           continues_character(*text.ptr)) {
        outlet->held[outlet->held_len++] = *text.ptr;
        text = slice_from(text, 1);
    }
    slice held = {outlet->held, outlet->held_len};
    if (!text.len && unfinished_length(held)) return;
    write_console(console, held);
    outlet->held_len = unfinished_length(text);
    text.len -= outlet->held_len;
    memcpy(outlet->held, text.ptr + text.len, outlet->held_len);
    write_console(console, text);
}

void console_put(FILE *file, slice text) {
    static struct outlet outlets[2];
    if (!text.len) return;
    enum console_stream stream = file == stdout ? CONSOLE_OUTPUT : CONSOLE_ERRORS;
    struct outlet *outlet = &outlets[stream];
    if (!outlet->is_known) outlet->is_console = is_console(handle_of_stream(stream));
    outlet->is_known = true;
    if (outlet->is_console && (file == stdout || file == stderr)) {
        fflush(file);
        put_on_console(outlet, handle_of_stream(stream), text);
    } else {
        fwrite(text.ptr, 1, text.len, file);
    }
}
