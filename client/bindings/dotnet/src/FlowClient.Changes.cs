using GameFlow.Native;

namespace GameFlow;

// Changes, and questions about them: each blocking and async.
public sealed unsafe partial class FlowClient
{
    private static readonly int OptionsSize = sizeof(gf_change_options);
    private static readonly int OutcomeSize = sizeof(gf_outcome);
    private static readonly int StepSize = sizeof(gf_change);

    private delegate FlowResult Blocking(Arena arena, gf_change_options* options, gf_outcome* outcome);
    private delegate FlowResult Sending(Arena arena, gf_change_options* options, IntPtr user);

    /// <summary>Goes to a state if the rules agree. It waits for the answer; the events come in the next poll.</summary>
    public Outcome Set(Channel channel, string tag, ChangeOptions? options = null) => Set(channel, tag, 0, options);

    /// <summary>Goes to the previous state, so a second revert comes back. It waits for the answer.</summary>
    public Outcome Revert(Channel channel, ChangeOptions? options = null) => Revert(channel, 0, options);

    /// <summary>Goes to the top entry of the stack, which gets its data and time back. It waits for the answer.</summary>
    public Outcome Back(Channel channel, ChangeOptions? options = null) => Back(channel, 0, options);

    /// <summary>Makes up to 256 changes, each checked against what those before it leave. It waits for the answer.</summary>
    public Outcome Batch(BatchMode mode, IEnumerable<FlowStep> steps, ChangeOptions? options = null) =>
        Batch(mode, steps, 0, options);

    /// <summary>Puts back a text from <see cref="Save"/>. It waits for the answer.</summary>
    public Outcome Restore(string save, ChangeOptions? options = null) =>
        Block(options, (arena, given, outcome) =>
            Api.gf_restore_sized(Handle, arena.Text(save), given, OptionsSize, outcome, OutcomeSize));

    /// <summary>The outcome that <see cref="Set(Channel, string, ChangeOptions)"/> would give. Nothing is changed.</summary>
    public Outcome CanSet(Channel channel, string tag, ChangeOptions? options = null) => Set(channel, tag, 1, options);

    /// <summary>The outcome that a revert would give. Nothing is changed.</summary>
    public Outcome CanRevert(Channel channel, ChangeOptions? options = null) => Revert(channel, 1, options);

    /// <summary>The outcome that going back would give. Nothing is changed.</summary>
    public Outcome CanBack(Channel channel, ChangeOptions? options = null) => Back(channel, 1, options);

    /// <summary>The outcome that a batch would give. Nothing is changed.</summary>
    public Outcome CanBatch(BatchMode mode, IEnumerable<FlowStep> steps, ChangeOptions? options = null) =>
        Batch(mode, steps, 1, options);

    /// <summary>Sets without waiting. The task completes in <see cref="Poll"/>, after the change's events.</summary>
    /// <remarks>So await it, and never block on it. If nothing could be sent, it is complete at once.</remarks>
    public Task<Outcome> SetAsync(Channel channel, string tag, ChangeOptions? options = null) =>
        Send(options, (arena, given, user) =>
            Api.gf_set_async_sized(Handle, channel, arena.Text(tag), given, OptionsSize, Callbacks.Outcome, user));

    /// <summary>Reverts, on the terms of <see cref="SetAsync"/>.</summary>
    public Task<Outcome> RevertAsync(Channel channel, ChangeOptions? options = null) =>
        Send(options, (_, given, user) =>
            Api.gf_revert_async_sized(Handle, channel, given, OptionsSize, Callbacks.Outcome, user));

    /// <summary>Goes back, on the terms of <see cref="SetAsync"/>.</summary>
    public Task<Outcome> BackAsync(Channel channel, ChangeOptions? options = null) =>
        Send(options, (_, given, user) =>
            Api.gf_back_async_sized(Handle, channel, given, OptionsSize, Callbacks.Outcome, user));

    /// <summary>Makes a batch, on the terms of <see cref="SetAsync"/>.</summary>
    public Task<Outcome> BatchAsync(BatchMode mode, IEnumerable<FlowStep> steps, ChangeOptions? options = null) =>
        Send(options, (arena, given, user) => Api.gf_batch_changes_async_sized(
            Handle, mode, FlowStep.ToNative(steps, arena, out int count), StepSize, count,
            given, OptionsSize, Callbacks.Outcome, user));

    /// <summary>Restores, on the terms of <see cref="SetAsync"/>.</summary>
    public Task<Outcome> RestoreAsync(string save, ChangeOptions? options = null) =>
        Send(options, (arena, given, user) =>
            Api.gf_restore_async_sized(Handle, arena.Text(save), given, OptionsSize, Callbacks.Outcome, user));

    /// <summary>Asks about a set without waiting, as for a menu that greys out its buttons.</summary>
    public Task<Outcome> CanSetAsync(Channel channel, string tag, ChangeOptions? options = null) =>
        Send(options, (arena, given, user) =>
            Api.gf_can_change_async_sized(Handle, channel, arena.Text(tag), given, OptionsSize, Callbacks.Outcome, user));

    /// <summary>Asks about a revert without waiting.</summary>
    public Task<Outcome> CanRevertAsync(Channel channel, ChangeOptions? options = null) =>
        Send(options, (_, given, user) =>
            Api.gf_can_revert_async_sized(Handle, channel, given, OptionsSize, Callbacks.Outcome, user));

    /// <summary>Asks about going back without waiting.</summary>
    public Task<Outcome> CanBackAsync(Channel channel, ChangeOptions? options = null) =>
        Send(options, (_, given, user) =>
            Api.gf_can_back_async_sized(Handle, channel, given, OptionsSize, Callbacks.Outcome, user));

    /// <summary>Asks about a batch without waiting.</summary>
    public Task<Outcome> CanBatchAsync(BatchMode mode, IEnumerable<FlowStep> steps, ChangeOptions? options = null) =>
        Send(options, (arena, given, user) => Api.gf_can_batch_changes_async_sized(
            Handle, mode, FlowStep.ToNative(steps, arena, out int count), StepSize, count,
            given, OptionsSize, Callbacks.Outcome, user));

    private Outcome Set(Channel channel, string tag, byte onlyAsk, ChangeOptions? options) =>
        Block(options, (arena, given, outcome) =>
            Api.gf_set_sized(Handle, channel, arena.Text(tag), onlyAsk, given, OptionsSize, outcome, OutcomeSize));

    private Outcome Revert(Channel channel, byte onlyAsk, ChangeOptions? options) =>
        Block(options, (_, given, outcome) =>
            Api.gf_revert_sized(Handle, channel, onlyAsk, given, OptionsSize, outcome, OutcomeSize));

    private Outcome Back(Channel channel, byte onlyAsk, ChangeOptions? options) =>
        Block(options, (_, given, outcome) =>
            Api.gf_back_sized(Handle, channel, onlyAsk, given, OptionsSize, outcome, OutcomeSize));

    private Outcome Batch(BatchMode mode, IEnumerable<FlowStep> steps, byte onlyAsk, ChangeOptions? options) =>
        Block(options, (arena, given, outcome) => Api.gf_batch_changes_sized(
            Handle, mode, FlowStep.ToNative(steps, arena, out int count), StepSize, count,
            onlyAsk, given, OptionsSize, outcome, OutcomeSize));

    private Outcome Block(ChangeOptions? options, Blocking call)
    {
        using var arena = new Arena();
        gf_change_options given = options?.ToNative(arena) ?? default;
        gf_outcome outcome;
        FlowResult result = call(arena, &given, &outcome);
        if (result == FlowResult.Argument) Check(result);
        return new Outcome(&outcome);
    }

    private Task<Outcome> Send(ChangeOptions? options, Sending call)
    {
        Task<Outcome>? task = TrySend(outcome => new Outcome((gf_outcome*)outcome), out FlowResult result, (arena, user) =>
        {
            gf_change_options given = options?.ToNative(arena) ?? default;
            return call(arena, &given, user);
        });
        return task ?? Task.FromResult(new Outcome(result, LastError));
    }
}
