// The structs of the C headers, by their own names. A bool is a byte, so that none needs marshalling.
#pragma warning disable CS0649 // C writes some fields, and others stay zero

namespace GameFlow.Native;

internal struct gf_datum
{
    public IntPtr key, @string;
    public long integer;
    public double real;
    public ValueKind type;
    public byte boolean;
}

internal unsafe struct gf_error
{
    public fixed byte message[1024];
}

internal struct gf_options
{
    public IntPtr name, address, instance, token;
    public int timeout_ms, async_limit;
    public byte new_run, connect_later;
    public IntPtr on_connection, user, error;
    public byte must_exist;
    public IntPtr on_warning;
    public byte no_mirror, no_instance;
}

internal struct gf_config_file
{
    public IntPtr name, text;
    public nint size;
}

internal struct gf_embed_options
{
    public IntPtr config_dir, config_files;
    public nint config_file_count;
    public IntPtr db;
    public long retain_events;
    public IntPtr log, user;
    public byte sync_full, read_only;
    public IntPtr draft, on_log, config_cache;
    public byte draft_goes_on;
}

internal struct gf_host_options
{
    public IntPtr config_dir, config_files;
    public nint config_file_count;
    public IntPtr db;
    public long retain_events;
    public IntPtr log, on_log, user;
    public byte sync_full, read_only;
    public IntPtr listen, token, read_token;
    public int expire_instances_seconds;
}

internal unsafe struct gf_outcome
{
    public FlowResult result;
    public OutcomeCode code;
    public RefusalReason reason;
    public int applied, failed_at;
    public byte has_error_code;
    public long error_code, seq;
    public fixed byte message[512], rule[256], warning[512], code_name[64], reason_name[64];
}

internal struct gf_change_options
{
    public IntPtr source, expect;
    public long frame;
    public byte has_frame, force, skip_redundant;
    public IntPtr to, data;
    public nint data_count;
    public uint channels;
    public byte push, reenter;
}

internal enum Operation { Set, Revert, Back }

internal struct gf_change
{
    public Operation op;
    public Channel channel;
    public IntPtr tag, to, expect, data;
    public nint data_count;
    public byte push, reenter;
}

internal struct gf_event
{
    public IntPtr instance, from, to, source;
    public long seq, run, time_us, batch, frame;
    public Channel channel;
    public EventKind kind;
    public byte has_frame, replayed;
    public IntPtr kind_name, raw, data;
    public EventVia via;
}

internal struct gf_subscribe_options
{
    public IntPtr on_change, on_gap, on_config, user, under;
    public uint channels;
    public byte has_after;
    public long after;
    public IntPtr on_refusal, on_marker;
    public byte skip_redundant;
}

internal struct gf_export_options
{
    public long run;
    public byte overwrite;
}

internal struct gf_construct_options
{
    public IntPtr world, asset, profile, capabilities, has, inject, on_event, actor;
    public NetworkRole role;
}

internal struct gf_state
{
    public IntPtr name, enter, exit, update, fixed_update, input, unhandled_input, unhandled_key_input;
}

internal struct gf_machine_options
{
    public IntPtr states;
    public nint state_count;
    public IntPtr user, initial, client, global_enter, global_exit;
    public IntPtr global_pre_update, global_post_update, global_pre_fixed_update, global_post_fixed_update;
    public IntPtr global_input, global_unhandled_input, global_unhandled_key_input, on_outcome;
    public Channel channel;
    public Dispatches disabled;
    public IntPtr other_states;
}
