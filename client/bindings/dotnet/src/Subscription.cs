using GameFlow.Native;

namespace GameFlow;

/// <summary>A gf_subscription and its handlers. The client owns both, so this needs no finalizer.</summary>
internal sealed class Subscription : IDisposable
{
    private readonly FlowClient client;
    private bool isDisposed;

    public Subscription(FlowClient client)
    {
        this.client = client;
        User = client.Handle.Keep(this);
    }

    public IntPtr User { get; }
    public IntPtr Pointer { get; set; }
    public Action<FlowEvent>? OnChange { get; set; }
    public Action? OnGap { get; set; }
    public Action<long>? OnConfig { get; set; }
    public Action<FlowValue>? OnNote { get; set; }
    public Action<string, string>? OnInject { get; set; }

    public unsafe void HearChange(gf_event* change)
    {
        if (!client.IsDisposed) OnChange?.Invoke(new FlowEvent(change));
    }

    /// <summary>After one component has thrown, no more are injected.</summary>
    public void HearInject(string className, string name)
    {
        Action<string, string>? inject = OnInject;
        OnInject = null;
        inject?.Invoke(className, name);
        OnInject = inject;
    }

    public void Dispose()
    {
        if (isDisposed || client.IsDisposed) return;
        isDisposed = true;
        Api.gf_unsubscribe(Pointer);
        client.Handle.Drop(User);
    }
}
