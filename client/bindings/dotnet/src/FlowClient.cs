using GameFlow.Native;

namespace GameFlow;

/// <summary>Eight channels of game state, checked against rules. Call <see cref="Poll"/> once a frame.</summary>
/// <remarks>
/// A client, with its subscriptions and the machines that follow it, belongs to one thread at a time. Give tags
/// short ("InGame.Paused") or full, in any ASCII case. It gives full tags, and "" for no state.
/// </remarks>
public sealed unsafe partial class FlowClient : IDisposable
{
    private readonly ClientHandle handle = new();
    private bool isPolling;

    private FlowClient(ClientOptions given)
    {
        try
        {
            Open(given ?? throw new ArgumentNullException(nameof(given)));
            changes = ListenToChanges();
        }
        catch
        {
            handle.Dispose();
            throw;
        }
    }

    /// <summary>The native library's version, such as "0.2.0".</summary>
    public static string Version => Utf8.Decode(Api.gf_version());

    /// <summary>Whether the service is there. While it is away, reads keep the last states and changes fail.</summary>
    public bool IsConnected => Api.gf_is_connected(Handle) != 0;

    /// <summary>Whether changes are forbidden, as with the read-only token or on a recording.</summary>
    public bool IsReadOnly => Api.gf_is_read_only(Handle) != 0;

    /// <summary>Whether <see cref="Dispose"/> was called.</summary>
    public bool IsDisposed { get; private set; }

    internal ClientHandle Handle => IsDisposed ? throw new ObjectDisposedException(nameof(FlowClient)) : handle;

    internal Notices Notices { get; } = new();

    private string LastError => Text(Api.gf_last_error(Handle));

    /// <summary>Runs the service on a thread of the game. No frame waits for the disk, and tools can attach.</summary>
    /// <exception cref="FlowException">The rules, the database or the address to listen on cannot be used.</exception>
    public static FlowClient Host(HostOptions options) => new(options);

    /// <summary>Runs the service on your thread, within your calls. With a database, a poll may wait for the disk.</summary>
    /// <exception cref="FlowException">The rules or the database cannot be used.</exception>
    public static FlowClient Embed(EmbedOptions options) => new(options);

    /// <summary>Connects to gameflowd, or to a game that hosts.</summary>
    /// <exception cref="FlowException">It is not there, or will not have this client.</exception>
    public static FlowClient Connect(ConnectOptions? options = null) => new(options ?? new ConnectOptions());

    /// <summary>Raises events, completes tasks, moves following machines and reconnects. It never waits for a daemon.</summary>
    /// <remarks>
    /// What a handler throws is thrown from here once the other callbacks have run, and several exceptions as one
    /// <see cref="AggregateException"/>. A handler may do anything with the client but poll and wait.
    /// </remarks>
    /// <returns>False while the daemon is away.</returns>
    public bool Poll()
    {
        ClientHandle client = Handle;
        if (isPolling) throw new FlowException(FlowResult.Nested, "Poll cannot be called from one of its handlers.");
        int mark = Faults.Mark;
        FlowResult result;
        isPolling = true;
        try { result = Api.gf_poll(client); }
        finally { isPolling = false; }
        RaiseNotices();
        Faults.Rethrow(mark);
        return result == FlowResult.Ok;
    }

    /// <summary>For a program without frames: sleeps until a state changes or <see cref="Poll"/> has work.</summary>
    /// <returns>False if the time passed first, or a signal came.</returns>
    public bool Wait(TimeSpan timeout)
    {
        ClientHandle client = Handle;
        if (Notices.Count > 0) return true;
        FlowResult result = Api.gf_wait(client, (int)Math.Clamp(Math.Ceiling(timeout.TotalMilliseconds), -1, int.MaxValue));
        if (result == FlowResult.Timeout) return false;
        Check(result);
        return true;
    }

    /// <summary>Carries out the writes that were sent, closes the client, and cancels the tasks that still wait.</summary>
    /// <remarks>It is safe twice, and in a handler. Only <see cref="Logged"/> and <see cref="Warning"/> are still raised.</remarks>
    public void Dispose()
    {
        if (IsDisposed) return;
        IsDisposed = true;
        int mark = Faults.Mark;
        Request[] waiting = handle.Kept.OfType<Request>().ToArray();
        if (isPolling) handle.CloseInCallback();
        handle.Dispose();
        foreach (Request request in waiting) request.Cancel();
        RaiseNotices();
        Faults.Rethrow(mark);
    }

    private void Open(ClientOptions given)
    {
        using var arena = new Arena();
        gf_error error = default;
        gf_options options = given.ToNative(arena);
        options.on_connection = Callbacks.Connection;
        options.on_warning = Callbacks.Warning;
        options.user = handle.Keep(this);
        options.error = (IntPtr)(&error);
        IntPtr client;
        FlowResult result = given.Open(&options, arena, &client);
        if (result == FlowResult.Ok)
        {
            handle.Adopt(client);
            return;
        }
        // No one can have listened to the log yet, and it has each error of the rules.
        string message = Utf8.Decode(error.message);
        while (Notices.Count > 0)
        {
            (LogLevel? level, string line) = Notices.Take();
            if (level == LogLevel.Error && !message.Contains(line, StringComparison.Ordinal)) message += "\n" + line;
        }
        throw FlowException.For(result, message);
    }

    private void Check(FlowResult result)
    {
        if (result != FlowResult.Ok) throw FlowException.For(result, LastError);
    }

    /// <summary>Reads a text of the client's, which must not be finalized meanwhile.</summary>
    private string Text(IntPtr borrowed)
    {
        string text = Utf8.Share(borrowed);
        GC.KeepAlive(handle);
        return text;
    }
}
