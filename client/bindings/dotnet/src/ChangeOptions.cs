using GameFlow.Native;

namespace GameFlow;

/// <summary>The options of one change. An option that the change does not take is an error.</summary>
public class StepOptions
{
    /// <summary>Changes only from exactly this state; "" for none. Not for a whole batch or a restore.</summary>
    public string? Expect { get; set; }

    /// <summary>Going back unwinds to the nearest entry under this tag, and not just to the top one.</summary>
    public string? To { get; set; }

    /// <summary>A set remembers the state that it leaves, for going back.</summary>
    public bool Push { get; set; }

    /// <summary>A set to the current state leaves it and enters it again.</summary>
    public bool Reenter { get; set; }

    /// <summary>A set's data, which is the channel's until the next change: up to 16 plain values in 1 KiB.</summary>
    public Dictionary<string, FlowValue> Data { get; } = [];
}

/// <summary>The options of a whole request.</summary>
public sealed class ChangeOptions : StepOptions
{
    /// <summary>Who asks. Default: the client's name.</summary>
    public string? Source { get; set; }

    /// <summary>Your own frame number, which is stored with the event.</summary>
    public long? Frame { get; set; }

    /// <summary>Skips the rules. Not for reverting or going back.</summary>
    public bool Force { get; set; }

    /// <summary>A batch passes over steps that are already so.</summary>
    public bool SkipRedundant { get; set; }

    /// <summary>Restores only these channels. Default: all that the save has.</summary>
    public IEnumerable<Channel>? Channels { get; set; }

    internal gf_change_options ToNative(Arena arena) => new()
    {
        source = arena.TextOrNull(Source),
        expect = arena.TextOrNull(Expect),
        frame = Frame ?? 0,
        has_frame = Api.Flag(Frame.HasValue),
        force = Api.Flag(Force),
        skip_redundant = Api.Flag(SkipRedundant),
        to = arena.TextOrNull(To),
        data = arena.Data(Data),
        data_count = Data.Count,
        channels = Channels == null ? 0 : BitsOf(Channels),
        push = Api.Flag(Push),
        reenter = Api.Flag(Reenter),
    };

    internal static uint BitsOf(IEnumerable<Channel> channels)
    {
        uint bits = 0;
        foreach (Channel channel in channels)
        {
            if (channel is < Channel.Global or > Channel.Actors) throw new ArgumentException($"{channel} is no channel.");
            bits |= 1U << (int)channel;
        }
        // To C, none would mean all.
        if (bits == 0) throw new ArgumentException("The list of channels is empty. Name one, or give null for all.");
        return bits;
    }
}

/// <summary>One change of a batch or a will.</summary>
public sealed class FlowStep
{
    private readonly Operation operation;
    private readonly Channel channel;
    private readonly string? tag;
    private readonly StepOptions options;

    private FlowStep(Operation operation, Channel channel, string? tag, StepOptions? options)
    {
        if (options is ChangeOptions)
            throw new ArgumentException("A step takes StepOptions. Give ChangeOptions to the batch.", nameof(options));
        this.operation = operation;
        this.channel = channel;
        this.tag = tag;
        this.options = options ?? new StepOptions();
    }

    /// <summary>Goes to a state.</summary>
    public static FlowStep Set(Channel channel, string tag, StepOptions? options = null) =>
        new(Operation.Set, channel, tag ?? throw new ArgumentNullException(nameof(tag)), options);

    /// <summary>Goes to the previous state.</summary>
    public static FlowStep Revert(Channel channel, StepOptions? options = null) => new(Operation.Revert, channel, null, options);

    /// <summary>Goes back on the stack.</summary>
    public static FlowStep Back(Channel channel, StepOptions? options = null) => new(Operation.Back, channel, null, options);

    internal static unsafe gf_change* ToNative(IEnumerable<FlowStep> steps, Arena arena, out int count)
    {
        gf_change[] changes = steps
            .Select(step => step?.ToNative(arena) ?? throw new ArgumentException("A step is null.", nameof(steps)))
            .ToArray();
        count = changes.Length;
        return (gf_change*)arena.Copy<gf_change>(changes);
    }

    private gf_change ToNative(Arena arena) => new()
    {
        op = operation,
        channel = channel,
        tag = arena.TextOrNull(tag),
        to = arena.TextOrNull(options.To),
        expect = arena.TextOrNull(options.Expect),
        data = arena.Data(options.Data),
        data_count = options.Data.Count,
        push = Api.Flag(options.Push),
        reenter = Api.Flag(options.Reenter),
    };
}
