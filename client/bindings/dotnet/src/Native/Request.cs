namespace GameFlow.Native;

/// <summary>An async call that awaits its answer.</summary>
internal abstract class Request
{
    private readonly ClientHandle client;

    protected Request(ClientHandle client)
    {
        this.client = client;
        User = client.Keep(this);
    }

    public IntPtr User { get; }

    public void Finish(FlowResult error, IntPtr answer, IntPtr message)
    {
        Drop();
        Complete(error, answer, message);
    }

    public void Drop() => client.Drop(User);

    public abstract void Cancel();

    protected abstract void Complete(FlowResult error, IntPtr answer, IntPtr message);
}

internal sealed class Request<T>(ClientHandle client, Func<IntPtr, T> read) : Request(client)
{
    // Continuations run at once, so that code after an await is on the thread that polls.
    private readonly TaskCompletionSource<T> source = new();

    public Task<T> Task => source.Task;

    public override void Cancel() => source.TrySetCanceled();

    protected override void Complete(FlowResult error, IntPtr answer, IntPtr message)
    {
        try
        {
            if (error == FlowResult.Ok) source.SetResult(read(answer));
            else source.SetException(FlowException.For(error, Utf8.Decode(message)));
        }
        catch (Exception fault) when (!Task.IsCompleted)
        {
            source.SetException(fault);
        }
    }
}
