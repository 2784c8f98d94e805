using System.Runtime.InteropServices;

namespace GameFlow.Native;

/// <summary>The functions of the C headers. Only 64-bit systems are served, which have one calling convention.</summary>
internal static unsafe class Api
{
    private const string Library = "gameflow-host";

    public static byte Flag(bool value) => value ? (byte)1 : (byte)0;

    [DllImport(Library)] public static extern IntPtr gf_version();
    [DllImport(Library)] public static extern IntPtr gf_result_name(FlowResult result);
    [DllImport(Library)] public static extern void gf_free(IntPtr text);
    [DllImport(Library)]
    public static extern FlowResult gf_open_sized(
        gf_options* options, nint optionsSize, IntPtr* client);
    [DllImport(Library)]
    public static extern FlowResult gf_open_embedded_sized(
        gf_options* options, nint optionsSize, gf_embed_options* embed, nint embedSize, IntPtr* client);
    [DllImport(Library)]
    public static extern FlowResult gf_open_hosted_sized(
        gf_options* options, nint optionsSize, gf_host_options* host, nint hostSize, IntPtr* client);
    [DllImport(Library)] public static extern void gf_close(IntPtr client);
    [DllImport(Library)] public static extern byte gf_is_connected(ClientHandle client);
    [DllImport(Library)] public static extern byte gf_is_read_only(ClientHandle client);
    [DllImport(Library)] public static extern IntPtr gf_last_error(ClientHandle client);
    [DllImport(Library)] public static extern FlowResult gf_poll(ClientHandle client);
    [DllImport(Library)] public static extern FlowResult gf_wait(ClientHandle client, int timeoutMs);

    [DllImport(Library)] public static extern IntPtr gf_current(ClientHandle client, Channel channel);
    [DllImport(Library)] public static extern IntPtr gf_previous(ClientHandle client, Channel channel);
    [DllImport(Library)] public static extern byte gf_is_current(ClientHandle client, Channel channel, byte* tag);
    [DllImport(Library)] public static extern byte gf_is_under(ClientHandle client, Channel channel, byte* branch);
    [DllImport(Library)] public static extern IntPtr gf_short_tag(ClientHandle client, Channel channel, byte* tag);
    [DllImport(Library)] public static extern long gf_seq(ClientHandle client);
    [DllImport(Library)] public static extern long gf_run(ClientHandle client);
    [DllImport(Library)] public static extern nint gf_stack_depth(ClientHandle client, Channel channel);
    [DllImport(Library)] public static extern IntPtr gf_stack_at(ClientHandle client, Channel channel, nint index);
    [DllImport(Library)]
    public static extern byte gf_data_at(
        ClientHandle client, Channel channel, nint index, gf_datum* datum);
    [DllImport(Library)]
    public static extern byte gf_data_find(
        ClientHandle client, Channel channel, byte* key, gf_datum* datum);
    [DllImport(Library)] public static extern IntPtr gf_data_string(ClientHandle client, Channel channel, byte* key);
    [DllImport(Library)] public static extern long gf_data_int(ClientHandle client, Channel channel, byte* key);
    [DllImport(Library)] public static extern double gf_data_float(ClientHandle client, Channel channel, byte* key);
    [DllImport(Library)] public static extern byte gf_data_bool(ClientHandle client, Channel channel, byte* key);
    [DllImport(Library)] public static extern long gf_elapsed_us(ClientHandle client, Channel channel);
    [DllImport(Library)] public static extern byte gf_is_held(ClientHandle client, Channel channel);

    [DllImport(Library)]
    public static extern FlowResult gf_set_sized(
        ClientHandle client, Channel channel, IntPtr tag, byte onlyAsk, gf_change_options* options, nint optionsSize,
        gf_outcome* outcome, nint outcomeSize);
    [DllImport(Library)]
    public static extern FlowResult gf_revert_sized(
        ClientHandle client, Channel channel, byte onlyAsk, gf_change_options* options, nint optionsSize,
        gf_outcome* outcome, nint outcomeSize);
    [DllImport(Library)]
    public static extern FlowResult gf_back_sized(
        ClientHandle client, Channel channel, byte onlyAsk, gf_change_options* options, nint optionsSize,
        gf_outcome* outcome, nint outcomeSize);
    [DllImport(Library)]
    public static extern FlowResult gf_batch_changes_sized(
        ClientHandle client, BatchMode mode, gf_change* changes, nint changeSize, nint count, byte onlyAsk,
        gf_change_options* options, nint optionsSize, gf_outcome* outcome, nint outcomeSize);
    [DllImport(Library)]
    public static extern FlowResult gf_restore_sized(
        ClientHandle client, IntPtr save, gf_change_options* options, nint optionsSize, gf_outcome* outcome,
        nint outcomeSize);
    [DllImport(Library)]
    public static extern FlowResult gf_set_async_sized(
        ClientHandle client, Channel channel, IntPtr tag, gf_change_options* options, nint optionsSize,
        IntPtr callback, IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_revert_async_sized(
        ClientHandle client, Channel channel, gf_change_options* options, nint optionsSize, IntPtr callback,
        IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_back_async_sized(
        ClientHandle client, Channel channel, gf_change_options* options, nint optionsSize, IntPtr callback,
        IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_batch_changes_async_sized(
        ClientHandle client, BatchMode mode, gf_change* changes, nint changeSize, nint count,
        gf_change_options* options, nint optionsSize, IntPtr callback, IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_restore_async_sized(
        ClientHandle client, IntPtr save, gf_change_options* options, nint optionsSize, IntPtr callback,
        IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_can_change_async_sized(
        ClientHandle client, Channel channel, IntPtr tag, gf_change_options* options, nint optionsSize,
        IntPtr callback, IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_can_revert_async_sized(
        ClientHandle client, Channel channel, gf_change_options* options, nint optionsSize, IntPtr callback,
        IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_can_back_async_sized(
        ClientHandle client, Channel channel, gf_change_options* options, nint optionsSize, IntPtr callback,
        IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_can_batch_changes_async_sized(
        ClientHandle client, BatchMode mode, gf_change* changes, nint changeSize, nint count,
        gf_change_options* options, nint optionsSize, IntPtr callback, IntPtr user);

    [DllImport(Library)] public static extern FlowResult gf_reset(ClientHandle client, IntPtr label);
    [DllImport(Library)]
    public static extern FlowResult gf_set_will_changes_sized(
        ClientHandle client, gf_change* changes, nint changeSize, nint count);
    [DllImport(Library)] public static extern FlowResult gf_save(ClientHandle client, IntPtr* save);
    [DllImport(Library)] public static extern FlowResult gf_mark(ClientHandle client, IntPtr text);
    [DllImport(Library)]
    public static extern FlowResult gf_config_apply(
        ClientHandle client, IntPtr files, nint count, byte dryRun, IntPtr* report);
    [DllImport(Library)]
    public static extern FlowResult gf_export_async_sized(
        ClientHandle client, IntPtr path, gf_export_options* options, nint optionsSize, IntPtr callback,
        IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_export_with_sized(
        ClientHandle client, IntPtr path, gf_export_options* options, nint optionsSize);
    [DllImport(Library)]
    public static extern FlowResult gf_call(
        ClientHandle client, IntPtr method, IntPtr builder, IntPtr* result);
    [DllImport(Library)]
    public static extern FlowResult gf_call_async(
        ClientHandle client, IntPtr method, IntPtr builder, IntPtr callback, IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_subscribe_sized(
        ClientHandle client, gf_subscribe_options* options, nint optionsSize, IntPtr* subscription);
    [DllImport(Library)] public static extern void gf_unsubscribe(IntPtr subscription);

    [DllImport(Library)] public static extern void gf_value_free(IntPtr value);
    [DllImport(Library)] public static extern IntPtr gf_value_copy(IntPtr value);
    [DllImport(Library)] public static extern ValueKind gf_value_type_of(IntPtr value);
    [DllImport(Library)] public static extern nint gf_value_count(IntPtr value);
    [DllImport(Library)] public static extern IntPtr gf_value_at(IntPtr value, nint index);
    [DllImport(Library)] public static extern IntPtr gf_value_key(IntPtr value, nint index);
    [DllImport(Library)] public static extern byte gf_value_bool(IntPtr value);
    [DllImport(Library)] public static extern long gf_value_int(IntPtr value);
    [DllImport(Library)] public static extern double gf_value_float(IntPtr value);
    [DllImport(Library)] public static extern byte* gf_value_text(IntPtr value, nint* size);

    [DllImport(Library)] public static extern IntPtr gf_builder_new();
    [DllImport(Library)] public static extern void gf_builder_free(IntPtr builder);
    [DllImport(Library)] public static extern void gf_build_nil(IntPtr builder);
    [DllImport(Library)] public static extern void gf_build_bool(IntPtr builder, byte value);
    [DllImport(Library)] public static extern void gf_build_int(IntPtr builder, long value);
    [DllImport(Library)] public static extern void gf_build_float(IntPtr builder, double value);
    [DllImport(Library)] public static extern void gf_build_string(IntPtr builder, byte* text);
    [DllImport(Library)] public static extern void gf_build_list(IntPtr builder);
    [DllImport(Library)] public static extern void gf_build_map(IntPtr builder);
    [DllImport(Library)] public static extern void gf_build_end(IntPtr builder);

    [DllImport(Library)] public static extern FlowResult gf_world_open(ClientHandle client, IntPtr world, IntPtr level);
    [DllImport(Library)]
    public static extern FlowResult gf_world_override(
        ClientHandle client, IntPtr world, IntPtr type, IntPtr asset);
    [DllImport(Library)] public static extern FlowResult gf_world_close(ClientHandle client, IntPtr world);
    [DllImport(Library)]
    public static extern FlowResult gf_plan_fetch_sized(
        ClientHandle client, IntPtr type, gf_construct_options* options, nint optionsSize, IntPtr* plan);
    [DllImport(Library)]
    public static extern FlowResult gf_plan_fetch_async_sized(
        ClientHandle client, IntPtr type, gf_construct_options* options, nint optionsSize, IntPtr callback,
        IntPtr user);
    [DllImport(Library)]
    public static extern FlowResult gf_construct_from_sized(
        ClientHandle client, ValueHandle plan, gf_construct_options* options, nint optionsSize, IntPtr* wiring);
    [DllImport(Library)] public static extern byte gf_plan_is_stale(ClientHandle client, ValueHandle plan);

    [DllImport(Library)]
    public static extern FlowResult gf_machine_new_sized(
        gf_machine_options* options, nint optionsSize, nint stateSize, IntPtr* machine);
    [DllImport(Library)] public static extern void gf_machine_stop(MachineHandle machine);
    [DllImport(Library)] public static extern void gf_machine_free(IntPtr machine);
    [DllImport(Library)]
    public static extern FlowResult gf_machine_set_with_sized(
        MachineHandle machine, byte* state, gf_change_options* options, nint optionsSize);
    [DllImport(Library)]
    public static extern FlowResult gf_machine_back_sized(
        MachineHandle machine, gf_change_options* options, nint optionsSize);
    [DllImport(Library)] public static extern nint gf_machine_stack_depth(MachineHandle machine);
    [DllImport(Library)] public static extern IntPtr gf_machine_stack_at(MachineHandle machine, nint index);
    [DllImport(Library)] public static extern void gf_machine_set_frame(MachineHandle machine, long frame);
    [DllImport(Library)] public static extern long gf_machine_frame(MachineHandle machine);
    [DllImport(Library)] public static extern IntPtr gf_machine_current(MachineHandle machine);
    [DllImport(Library)] public static extern IntPtr gf_machine_last(MachineHandle machine);
    [DllImport(Library)] public static extern IntPtr gf_machine_hook_state(MachineHandle machine);
    [DllImport(Library)] public static extern FlowResult gf_machine_update(MachineHandle machine, float dt);
    [DllImport(Library)] public static extern FlowResult gf_machine_fixed_update(MachineHandle machine, float dt);
    [DllImport(Library)]
    public static extern FlowResult gf_machine_input(
        MachineHandle machine, IntPtr input, byte isKey, byte* handled);
    [DllImport(Library)]
    public static extern void gf_machine_enable(
        MachineHandle machine, Dispatches kinds, byte enabled);
}
