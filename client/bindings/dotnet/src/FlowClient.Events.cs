using GameFlow.Native;

namespace GameFlow;

// What Poll raises.
public sealed unsafe partial class FlowClient
{
    private readonly Subscription changes;
    private Subscription? refusals, markers;

    /// <summary>Any channel changed. Each event comes once and in order, or <see cref="Gap"/> says otherwise.</summary>
    public event Action<FlowEvent>? Changed
    {
        add => changes.OnChange += value;
        remove => changes.OnChange -= value;
    }

    /// <summary>Events or refusals were missed for good, as after pruning. Read the states afresh.</summary>
    public event Action? Gap;

    /// <summary>New rules are in force. It gives their revision.</summary>
    public event Action<long>? RulesChanged;

    /// <summary>The daemon came (true) or went away (false).</summary>
    public event Action<bool>? ConnectionChanged;

    /// <summary>A likely mistake that is no failure, such as a hook on a state that a strict channel lacks.</summary>
    public event Action<string>? Warning;

    /// <summary>A line of an embedded or hosted service's log. Those of the opening come in the first poll.</summary>
    public event Action<LogLevel, string>? Logged;

    /// <summary>Anyone's change was refused: {channel, from, to, code, reason, message, source, count, ...}.</summary>
    /// <remarks>Adding the first handler takes a round trip.</remarks>
    public event Action<FlowValue>? Refused
    {
        add => AddNoteHandler(ref refusals, new gf_subscribe_options { on_refusal = Callbacks.Note }, value);
        remove => RemoveNoteHandler(ref refusals, value);
    }

    /// <summary>Anyone left a note on the timeline: {id, seq, run, time_us, text, source}.</summary>
    /// <remarks>Adding the first handler takes a round trip.</remarks>
    public event Action<FlowValue>? Marked
    {
        add => AddNoteHandler(ref markers, new gf_subscribe_options { on_marker = Callbacks.Note }, value);
        remove => RemoveNoteHandler(ref markers, value);
    }

    /// <summary>Hears one channel's changes from now on, until you dispose of the result or the client.</summary>
    public IDisposable Subscribe(Channel channel, Action<FlowEvent> handler) => Subscribe(channel, null, handler);

    /// <summary>The same, but only the changes from or to a state under a branch.</summary>
    public IDisposable Subscribe(Channel channel, string? under, Action<FlowEvent> handler)
    {
        if (handler == null) throw new ArgumentNullException(nameof(handler));
        using var arena = new Arena();
        Subscription subscription = Listen(new gf_subscribe_options
        {
            on_change = Callbacks.Change,
            channels = ChangeOptions.BitsOf([channel]),
            under = arena.TextOrNull(under),
        });
        subscription.OnChange = handler;
        return subscription;
    }

    internal void HearConnection(bool connected) => ConnectionChanged?.Invoke(connected);

    private static void RemoveNoteHandler(ref Subscription? subscription, Action<FlowValue>? handler)
    {
        if (subscription == null) return;
        subscription.OnNote -= handler;
        if (subscription.OnNote != null) return;
        subscription.Dispose();
        subscription = null;
    }

    private void AddNoteHandler(ref Subscription? subscription, gf_subscribe_options options, Action<FlowValue>? handler)
    {
        options.on_gap = Callbacks.Gap;
        subscription ??= Listen(options);
        subscription.OnNote += handler;
    }

    private Subscription ListenToChanges()
    {
        Subscription subscription = Listen(
            new gf_subscribe_options { on_change = Callbacks.Change, on_gap = Callbacks.Gap, on_config = Callbacks.Config });
        subscription.OnConfig = revision => RulesChanged?.Invoke(revision);
        return subscription;
    }

    private Subscription Listen(gf_subscribe_options options)
    {
        var subscription = new Subscription(this) { OnGap = () => Gap?.Invoke() };
        options.user = subscription.User;
        IntPtr made;
        FlowResult result = Api.gf_subscribe_sized(Handle, &options, sizeof(gf_subscribe_options), &made);
        if (result != FlowResult.Ok) subscription.Dispose();
        Check(result);
        subscription.Pointer = made;
        return subscription;
    }

    /// <summary>Only those that wait now, as a handler may cause more.</summary>
    private void RaiseNotices()
    {
        for (int left = Notices.Count; left > 0 && Notices.Count > 0; left--)
        {
            (LogLevel? level, string message) = Notices.Take();
            try
            {
                if (level.HasValue) Logged?.Invoke(level.Value, message);
                else Warning?.Invoke(message);
            }
            catch (Exception fault)
            {
                Faults.Hold(fault);
            }
        }
    }
}
