using GameFlow.Native;

namespace GameFlow;

/// <summary>One change of one channel. It is a copy, so you may keep it.</summary>
public sealed class FlowEvent
{
    internal unsafe FlowEvent(gf_event* change)
    {
        Channel = change->channel;
        From = Utf8.Share(change->from);
        To = Utf8.Share(change->to);
        Source = Utf8.Share(change->source);
        Kind = change->kind;
        Via = change->via;
        Seq = change->seq;
        Run = change->run;
        UnixMicroseconds = change->time_us;
        Batch = change->batch;
        if (change->has_frame != 0) Frame = change->frame;
        Replayed = change->replayed != 0;
        Data = FlowValue.Read(change->data);
    }

    /// <summary>The channel that changed.</summary>
    public Channel Channel { get; }

    /// <summary>The full tag of the state that was left, or "".</summary>
    public string From { get; }

    /// <summary>The full tag of the state that was entered, or "".</summary>
    public string To { get; }

    /// <summary>Who asked.</summary>
    public string Source { get; }

    /// <summary>What it did.</summary>
    public EventKind Kind { get; }

    /// <summary>How it came about.</summary>
    public EventVia Via { get; }

    /// <summary>Its place in the instance's history.</summary>
    public long Seq { get; }

    /// <summary>The run that it belongs to.</summary>
    public long Run { get; }

    /// <summary>When it happened.</summary>
    public long UnixMicroseconds { get; }

    /// <summary>The first <see cref="Seq"/> of its parallel batch or its move of several events, or 0.</summary>
    public long Batch { get; }

    /// <summary>The frame number that was given with the change.</summary>
    public long? Frame { get; }

    /// <summary>From a replay and not from play: an autosave should pass it over.</summary>
    public bool Replayed { get; }

    /// <summary>The new state's data, as a map; or <see cref="FlowValue.Nil"/>.</summary>
    public FlowValue Data { get; }

    /// <summary>For a log.</summary>
    public override string ToString() => $"{Channel}: {From} -> {To}";
}
