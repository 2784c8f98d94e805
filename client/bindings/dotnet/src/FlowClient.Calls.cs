using GameFlow.Native;

namespace GameFlow;

// The requests that are no changes. Each throws FlowException if it fails, and blocks unless it gives a task.
public sealed unsafe partial class FlowClient
{
    /// <summary>A JSON text for your save file, with each channel's state, stack, data and time in state.</summary>
    public string Save()
    {
        IntPtr save;
        Check(Api.gf_save(Handle, &save));
        try { return Utf8.Decode(save); }
        finally { Api.gf_free(save); }
    }

    /// <summary>Starts the next run: each channel goes to its initial state, or to none.</summary>
    public void Reset(string? label = null)
    {
        using var arena = new Arena();
        Check(Api.gf_reset(Handle, arena.TextOrNull(label)));
    }

    /// <summary>Leaves a note on the timeline.</summary>
    public void Mark(string text)
    {
        using var arena = new Arena();
        Check(Api.gf_mark(Handle, arena.Text(text)));
    }

    /// <summary>Leaves a parallel batch for when this client's connection ends in any way. No steps clear it.</summary>
    public void SetWill(params FlowStep[] steps)
    {
        using var arena = new Arena();
        Check(Api.gf_set_will_changes_sized(Handle, FlowStep.ToNative(steps, arena, out int count), StepSize, count));
    }

    /// <summary>Replaces all the rules with these texts, by their file names. If they have errors, the old stay.</summary>
    /// <returns>{ok, revision, diagnostics: [{severity, file, line, column, message}]}</returns>
    public FlowValue ApplyRules(IReadOnlyDictionary<string, string> files, bool dryRun = false)
    {
        using var arena = new Arena();
        IntPtr report;
        FlowResult result = Api.gf_config_apply(Handle, arena.Files(files), files.Count, Api.Flag(dryRun), &report);
        if (report == IntPtr.Zero) Check(result);
        return FlowValue.Take(report);
    }

    /// <summary>Writes the current run as a recording, for a "report a bug" button.</summary>
    public void Export(string path, bool overwrite = false)
    {
        using var arena = new Arena();
        var options = new gf_export_options { overwrite = Api.Flag(overwrite) };
        Check(Api.gf_export_with_sized(Handle, arena.Text(path), &options, sizeof(gf_export_options)));
    }

    /// <summary>Exports while the frames go on. This client's later requests are answered after it.</summary>
    /// <returns>{run, events, bytes}</returns>
    public Task<FlowValue> ExportAsync(string path, bool overwrite = false) => Ask(FlowValue.Read, (arena, user) =>
    {
        var options = new gf_export_options { overwrite = Api.Flag(overwrite) };
        return Api.gf_export_async_sized(
            Handle, arena.Text(path), &options, sizeof(gf_export_options), Callbacks.Reply, user);
    });

    /// <summary>Calls any method of the protocol, such as "history", "allowed" or "markers".</summary>
    /// <param name="method">Its name.</param>
    /// <param name="arguments">Its arguments, and then a dictionary of options if there are any.</param>
    public FlowValue Call(string method, params object?[] arguments)
    {
        using var arena = new Arena();
        using var builder = new Builder();
        builder.AddAll(arguments);
        IntPtr result;
        Check(Api.gf_call(Handle, arena.Text(method), builder.Pointer, &result));
        return FlowValue.Take(result);
    }

    /// <summary><see cref="Call"/> without waiting. The task completes in <see cref="Poll"/>.</summary>
    public Task<FlowValue> CallAsync(string method, params object?[] arguments) => Ask(FlowValue.Read, (arena, user) =>
    {
        using var builder = new Builder();
        builder.AddAll(arguments);
        return Api.gf_call_async(Handle, arena.Text(method), builder.Pointer, Callbacks.Reply, user);
    });

    private Task<T> Ask<T>(Func<IntPtr, T> read, Func<Arena, IntPtr, FlowResult> send) =>
        TrySend(read, out FlowResult result, send) ?? Task.FromException<T>(FlowException.For(result, LastError));

    /// <summary>Gives null if nothing was sent. A mistake in the call throws at once, as a task may go unread.</summary>
    private Task<T>? TrySend<T>(Func<IntPtr, T> read, out FlowResult result, Func<Arena, IntPtr, FlowResult> send)
    {
        using var arena = new Arena();
        var request = new Request<T>(Handle, read);
        result = FlowResult.Argument;
        try
        {
            result = send(arena, request.User);
        }
        finally
        {
            if (result != FlowResult.Ok) request.Drop();
        }
        if (result == FlowResult.Argument) Check(result);
        return result == FlowResult.Ok ? request.Task : null;
    }
}
