/* Who may open the pipe, and whose pipe a client trusts. No other test uses the default pipe. */
#include "tests/support/listener.h"
#include "tests/support/process.h"
#include "tests/support/wide_windows.h"
/* These need windows.h first. */
#include <aclapi.h>
#include <sddl.h>

#define NAMED "\\\\.\\pipe\\gameflow-test-access"

/* The linker sends this program's calls of CreateNamedPipeW here, as Wine keeps no PIPE_REJECT_REMOTE_CLIENTS
 * that could be read back. */
extern __typeof__(CreateNamedPipeW) *real_create __asm__("__real___imp_CreateNamedPipeW");
static _Atomic int pipes_made, pipes_for_local_clients, pipes_made_first;

static HANDLE WINAPI count_and_create(const wchar_t *name, DWORD open_mode, DWORD pipe_mode, DWORD instances,
                                      DWORD out_size, DWORD in_size, DWORD timeout,
                                      SECURITY_ATTRIBUTES *security) {
    pipes_made++;
    if (pipe_mode & PIPE_REJECT_REMOTE_CLIENTS) pipes_for_local_clients++;
    if (open_mode & FILE_FLAG_FIRST_PIPE_INSTANCE) pipes_made_first++;
    return real_create(name, open_mode, pipe_mode, instances, out_size, in_size, timeout, security);
}

__typeof__(CreateNamedPipeW) *wrapped_create __asm__("__wrap___imp_CreateNamedPipeW") = count_and_create;

static void close_handle(void *handle) {
    CloseHandle(handle);
}

static const char *keep(char *local_text) {
    const char *kept = text("%s", local_text);
    LocalFree(local_text);
    return kept;
}

static const char *own_sid(void) {
    TOKEN_USER *user = scratch_memory(KIB);
    HANDLE token;
    DWORD size;
    char *sid;
    assert_true(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
    defer(close_handle, token);
    assert_true(GetTokenInformation(token, TokenUser, user, KIB, &size));
    assert_true(ConvertSidToStringSidA(user->User.Sid, &sid));
    return keep(sid);
}

static const char *default_pipe(void) {
    return text("\\\\.\\pipe\\gameflow-%s", own_sid());
}

/* Each call takes another instance of the pipe, and keeps it. */
static const char *descriptor_of(const char *name) {
    const SECURITY_INFORMATION parts = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
    HANDLE pipe;
    UNTIL((pipe = CreateFileA(name, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL)) != INVALID_HANDLE_VALUE)
    WaitNamedPipeA(name, 1000);
    defer(close_handle, pipe);
    PSECURITY_DESCRIPTOR descriptor;
    char *words;
    assert_int_equal(GetSecurityInfo(pipe, SE_KERNEL_OBJECT, parts, NULL, NULL, NULL, NULL, &descriptor), 0);
    assert_true(ConvertSecurityDescriptorToStringSecurityDescriptorA(descriptor, SDDL_REVISION_1, parts,
                                                                     &words, NULL));
    LocalFree(descriptor);
    return keep(words);
}

static void assert_is_for_its_owner_alone(const char *name) {
    for (int i = 0; i < 20; i++)
        assert_string_equal(descriptor_of(name), text("O:%sD:P(A;;GA;;;%s)", own_sid(), own_sid()));
}

static void close_client(void *flow) {
    gf_close(flow);
}

static void host_on(const char *address) {
    gf_client *flow;
    assert_int_equal(
        gf_open_hosted(&(gf_options){.timeout_ms = 30000}, &(gf_host_options){.listen = address}, &flow),
        GF_OK);
    defer(close_client, flow);
}

TEST(the_default_pipe_is_named_for_its_user_and_admits_no_other) {
    assert_contains(process_await(process_start("gameflowd"), "ready\n"), default_pipe());
    assert_is_for_its_owner_alone(default_pipe());
    system_set_variable("GAMEFLOW_ADDRESS", NULL);
    run(0, "gameflow set AI Found");
    assert_true(gf_is_current(listener_open((gf_options){0}, NULL)->client, GF_AI, "Found"));
}

TEST(a_games_own_pipe_admits_no_other_user_and_no_other_machine) {
    pipes_made = pipes_for_local_clients = pipes_made_first = 0;
    host_on(NAMED);
    assert_is_for_its_owner_alone(NAMED);
    assert_true(pipes_made >= 20);
    assert_int_equal(pipes_for_local_clients, pipes_made);
    assert_int_equal(pipes_made_first, 1);
}

static HANDLE make_foreign_pipe(const char *name) {
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    assert_true(ConvertStringSecurityDescriptorToSecurityDescriptorA(
        "O:S-1-5-21-1-2-3-4242D:(A;;GA;;;WD)", SDDL_REVISION_1, &security.lpSecurityDescriptor, NULL));
    HANDLE pipe = CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX, PIPE_REJECT_REMOTE_CLIENTS,
                                   PIPE_UNLIMITED_INSTANCES, 4096, 4096, 0, &security);
    LocalFree(security.lpSecurityDescriptor);
    assert_true(pipe != INVALID_HANDLE_VALUE);
    defer(close_handle, pipe);
    return pipe;
}

static DWORD bytes_waiting_in(HANDLE pipe) {
    DWORD count = 0;
    PeekNamedPipe(pipe, NULL, 0, NULL, &count, NULL);
    return count;
}

TEST(a_default_pipe_of_another_user_is_told_nothing_unless_it_is_named) {
    system_set_variable("GAMEFLOW_ADDRESS", NULL);
    HANDLE pipe = make_foreign_pipe(default_pipe());
    gf_client *flow;
    gf_error error;
    assert_int_equal(gf_open(&(gf_options){.error = &error}, &flow), GF_ERR_DISCONNECTED);
    assert_contains(error.message, "another user");
    assert_int_equal(bytes_waiting_in(pipe), 0);

    make_foreign_pipe(default_pipe());
    assert_contains(run(3, "gameflow status"), "another user");

    pipe = make_foreign_pipe(default_pipe());
    struct listener *trusting = listener_open(
        (gf_options){.address = default_pipe(), .connect_later = true, .timeout_ms = 200}, NULL);
    POLL_UNTIL(trusting, bytes_waiting_in(pipe) > 0);
}

RUN_TESTS(CASE(the_default_pipe_is_named_for_its_user_and_admits_no_other),
          CASE(a_games_own_pipe_admits_no_other_user_and_no_other_machine),
          CASE(a_default_pipe_of_another_user_is_told_nothing_unless_it_is_named))
