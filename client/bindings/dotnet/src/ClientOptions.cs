using GameFlow.Native;

namespace GameFlow;

/// <summary>What any client takes, wherever its service runs.</summary>
public abstract class ClientOptions
{
    private protected ClientOptions() { }

    /// <summary>Shown to tools, and the default source of your changes.</summary>
    public string? Name { get; set; }

    /// <summary>Which of the service's games this is. Default: GAMEFLOW_INSTANCE, else "default".</summary>
    public string? Instance { get; set; }

    /// <summary>Starts a run on opening, so that yesterday's states are gone.</summary>
    public bool NewRun { get; set; }

    /// <summary>The deadline of each request. Zero, the default, means a second.</summary>
    public TimeSpan Timeout { get; set; }

    /// <summary>How many async calls may await their answer. Zero, the default, means 256.</summary>
    public int AsyncLimit { get; set; }

    internal gf_options ToNative(Arena arena) => new()
    {
        name = arena.TextOrNull(Name),
        instance = arena.TextOrNull(Instance),
        new_run = Api.Flag(NewRun),
        timeout_ms = checked((int)Math.Ceiling(Timeout.TotalMilliseconds)),
        async_limit = AsyncLimit,
    };

    internal abstract unsafe FlowResult Open(gf_options* options, Arena arena, IntPtr* client);
}

/// <summary>For <see cref="FlowClient.Connect"/>.</summary>
public sealed class ConnectOptions : ClientOptions
{
    /// <summary>A socket path, a Windows pipe or tcp://host:port. Default: GAMEFLOW_ADDRESS, else the user's socket.</summary>
    public string? Address { get; set; }

    /// <summary>Needed over TCP. Default: GAMEFLOW_TOKEN.</summary>
    public string? Token { get; set; }

    /// <summary>Succeeds although no daemon is up yet. <see cref="FlowClient.Poll"/> keeps trying.</summary>
    public bool ConnectLater { get; set; }

    /// <summary>Never makes the instance.</summary>
    public bool MustExist { get; set; }

    internal override unsafe FlowResult Open(gf_options* options, Arena arena, IntPtr* client)
    {
        options->address = arena.TextOrNull(Address);
        options->token = arena.TextOrNull(Token);
        options->connect_later = Api.Flag(ConnectLater);
        options->must_exist = Api.Flag(MustExist);
        return Api.gf_open_sized(options, sizeof(gf_options), client);
    }
}

/// <summary>What a service inside the game takes. With no rules it uses those that the database has, if any.</summary>
public abstract class ServiceOptions : ClientOptions
{
    private protected ServiceOptions() { }

    /// <summary>A folder of rules. Hosted, it is applied again on each save.</summary>
    public string? RulesFolder { get; set; }

    /// <summary>Rules in memory: each file's text by its name, such as "flow.yaml".</summary>
    public Dictionary<string, string> Rules { get; } = [];

    /// <summary>A SQLite file for the history. Default: memory.</summary>
    public string? Database { get; set; }

    /// <summary>How many events to keep. Zero, the default, means 100,000 in memory and all in a file.</summary>
    public long RetainEvents { get; set; }

    /// <summary>Also survives power loss, at the cost of a disk sync for each commit.</summary>
    public bool SyncFull { get; set; }

    /// <summary>Opens a recording or a database as it is now, and never changes it.</summary>
    public bool ReadOnly { get; set; }
}

/// <summary>For <see cref="FlowClient.Embed"/>.</summary>
public sealed class EmbedOptions : ServiceOptions
{
    internal override unsafe FlowResult Open(gf_options* options, Arena arena, IntPtr* client)
    {
        var embed = new gf_embed_options
        {
            config_dir = arena.TextOrNull(RulesFolder),
            config_files = arena.Files(Rules),
            config_file_count = Rules.Count,
            db = arena.TextOrNull(Database),
            retain_events = RetainEvents,
            sync_full = Api.Flag(SyncFull),
            read_only = Api.Flag(ReadOnly),
            on_log = Callbacks.Log,
            user = options->user,
        };
        return Api.gf_open_embedded_sized(options, sizeof(gf_options), &embed, sizeof(gf_embed_options), client);
    }
}

/// <summary>For <see cref="FlowClient.Host"/>.</summary>
public sealed class HostOptions : ServiceOptions
{
    /// <summary>For <see cref="Listen"/>: where tools look if they are given no address.</summary>
    public const string DefaultAddress = "default";

    /// <summary>Where tools may attach: a socket path, <see cref="DefaultAddress"/> or tcp://host:port. Default: nowhere.</summary>
    public string? Listen { get; set; }

    /// <summary>For TCP: the token that gives full access. There is no TLS.</summary>
    public string? Token { get; set; }

    /// <summary>For TCP: the token that gives read-only access.</summary>
    public string? ReadToken { get; set; }

    /// <summary>Deletes an instance that has been unused and unchanged so long. Default: never.</summary>
    public int ExpireInstancesSeconds { get; set; }

    internal override unsafe FlowResult Open(gf_options* options, Arena arena, IntPtr* client)
    {
        var host = new gf_host_options
        {
            config_dir = arena.TextOrNull(RulesFolder),
            config_files = arena.Files(Rules),
            config_file_count = Rules.Count,
            db = arena.TextOrNull(Database),
            retain_events = RetainEvents,
            sync_full = Api.Flag(SyncFull),
            read_only = Api.Flag(ReadOnly),
            on_log = Callbacks.Log,
            user = options->user,
            listen = arena.TextOrNull(Listen),
            token = arena.TextOrNull(Token),
            read_token = arena.TextOrNull(ReadToken),
            expire_instances_seconds = ExpireInstancesSeconds,
        };
        return Api.gf_open_hosted_sized(options, sizeof(gf_options), &host, sizeof(gf_host_options), client);
    }
}
