using GameFlow.Native;

namespace GameFlow;

/// <summary>Calls each state's own hooks. Add the states, then <see cref="Start"/> it or let it <see cref="Follow"/>.</summary>
/// <remarks>
/// Going from "InGame.Playing" to "InGame.Paused" neither leaves nor enters "InGame". What a hook throws is thrown
/// from the call that ran it, once the other hooks have run.
/// </remarks>
public sealed unsafe class StateMachine : IDisposable
{
    private readonly List<(string Name, StateHooks Hooks)> added = [];
    private readonly Dictionary<IntPtr, StateHooks> hooksByName = [];
    private MachineHandle? handle;
    private StateHooks? otherStates;
    private object? offered;
    private bool isDisposed;

    // The two refer to each other, so neither is finalized while a thread uses the other.
    private FlowClient? followed;
    private IntPtr keptByClient;

    /// <summary>The outcome of each change that a following machine asked for.</summary>
    public event Action<Outcome>? Answered;

    /// <summary>The hooks that run in every state.</summary>
    public GlobalHooks Global { get; } = new();

    /// <summary>The state's short name, such as "InGame.Paused", or "". For a full tag, ask the client.</summary>
    public string CurrentName => Text(Api.gf_machine_current(Handle));

    /// <summary>The short name of the state before, or "".</summary>
    public string LastName => Text(Api.gf_machine_last(Handle));

    /// <summary>In a hook of a state or a branch, its name; else "".</summary>
    public string HookName => Text(Api.gf_machine_hook_state(Handle));

    /// <summary>How many states <see cref="Back"/> can return to.</summary>
    public int StackDepth => (int)Api.gf_machine_stack_depth(Handle);

    /// <summary>Your frame number. Once set, it is stored with each change that a following machine asks for.</summary>
    public long Frame
    {
        get => Api.gf_machine_frame(Handle);
        set => Api.gf_machine_set_frame(Handle, value);
    }

    private MachineHandle Handle
    {
        get
        {
            if (isDisposed) throw new ObjectDisposedException(nameof(StateMachine));
            return handle ?? throw new InvalidOperationException("The machine has not begun. Call Start or Follow first.");
        }
    }

    /// <summary>Gives a state or a branch its hooks.</summary>
    public void Add(string state, StateHooks hooks)
    {
        CheckNotBegun();
        added.Add((state ?? throw new ArgumentNullException(nameof(state)), hooks ?? throw new ArgumentNullException(nameof(hooks))));
    }

    /// <summary>Gives hooks to every state and branch that was not added. <see cref="HookName"/> tells them which.</summary>
    public void AddOthers(StateHooks hooks)
    {
        CheckNotBegun();
        otherStates = hooks ?? throw new ArgumentNullException(nameof(hooks));
    }

    /// <summary>Begins as a local machine, which needs no client, and enters the initial state if there is one.</summary>
    public void Start(string? initial = null) => Begin(initial, null, default);

    /// <summary>Enters the channel's state, and from then on follows it in <see cref="FlowClient.Poll"/>.</summary>
    /// <remarks>The client keeps the machine alive until one of them is disposed of.</remarks>
    public void Follow(FlowClient client, Channel channel) =>
        Begin(null, client ?? throw new ArgumentNullException(nameof(client)), channel);

    /// <summary>A local machine changes now, or after the hook that asks. A following one asks the rules.</summary>
    /// <param name="state">Where to go.</param>
    /// <param name="options">A local machine takes only Push and Reenter.</param>
    /// <returns>False if a local stack is full, or the daemon is away. The rules' verdict comes in <see cref="Answered"/>.</returns>
    public bool Set(string state, ChangeOptions? options = null)
    {
        using Arena? arena = options == null ? null : new Arena();
        gf_change_options given = options?.ToNative(arena!) ?? default;
        int mark = Faults.Mark;
        // C has copied the name before any hook runs.
        fixed (byte* text = Utf8.Encode(state))
            return Finish(mark, Api.gf_machine_set_with_sized(Handle, text, &given, sizeof(gf_change_options)));
    }

    /// <summary>Goes back, on the terms of <see cref="Set"/>. A local machine takes only the option To.</summary>
    /// <returns>False if a local stack has no such entry, or the daemon is away.</returns>
    public bool Back(ChangeOptions? options = null)
    {
        using Arena? arena = options == null ? null : new Arena();
        gf_change_options given = options?.ToNative(arena!) ?? default;
        return Finish(Faults.Mark, Api.gf_machine_back_sized(Handle, &given, sizeof(gf_change_options)));
    }

    /// <summary>The short name of an entry of the stack, oldest first; "" past the depth.</summary>
    public string StackNameAt(int index) => Text(Api.gf_machine_stack_at(Handle, index));

    /// <summary>Runs the update hooks.</summary>
    public void Update(float seconds) => Finish(Faults.Mark, Api.gf_machine_update(Handle, seconds));

    /// <summary>Runs the fixed update hooks.</summary>
    public void FixedUpdate(float seconds) => Finish(Faults.Mark, Api.gf_machine_fixed_update(Handle, seconds));

    /// <summary>Offers your input to the hooks until one takes it, and returns whether one did.</summary>
    public bool Input(object input, bool isKey = false)
    {
        object? outer = offered;
        offered = input ?? throw new ArgumentNullException(nameof(input));
        try
        {
            byte handled;
            Finish(Faults.Mark, Api.gf_machine_input(Handle, IntPtr.Zero, Api.Flag(isKey), &handled));
            return handled != 0;
        }
        finally
        {
            offered = outer;
        }
    }

    /// <summary>Switches kinds of hook on or off.</summary>
    public void Enable(Dispatches kinds, bool enabled) => Api.gf_machine_enable(Handle, kinds, Api.Flag(enabled));

    /// <summary>Runs the exit hooks at once, and no hook after them. A followed channel is not changed.</summary>
    public void Stop()
    {
        int mark = Faults.Mark;
        Api.gf_machine_stop(Handle);
        Faults.Rethrow(mark);
    }

    /// <summary>Frees the machine and runs no hook; for the exits, <see cref="Stop"/> it first. It is safe in a hook.</summary>
    public void Dispose()
    {
        isDisposed = true;
        Release();
    }

    internal void HearOutcome(gf_outcome* outcome)
    {
        if (!isDisposed) Answered?.Invoke(new Outcome(outcome));
    }

    internal bool Run(Hook hook, IntPtr machine, float seconds)
    {
        if (isDisposed) return false;
        // The first hooks run before gf_machine_new has returned.
        Handle.Adopt(machine);
        StateHooks hooks = FindHooks(Api.gf_machine_hook_state(Handle));
        switch (hook)
        {
            case Hook.Enter: hooks.Enter?.Invoke(); break;
            case Hook.Exit: hooks.Exit?.Invoke(); break;
            case Hook.Update: hooks.Update?.Invoke(seconds); break;
            case Hook.FixedUpdate: hooks.FixedUpdate?.Invoke(seconds); break;
            case Hook.AfterUpdate: Global.AfterUpdate?.Invoke(seconds); break;
            case Hook.AfterFixedUpdate: Global.AfterFixedUpdate?.Invoke(seconds); break;
            case Hook.Input: return Offer(hooks.Input);
            case Hook.UnhandledInput: return Offer(hooks.UnhandledInput);
            case Hook.UnhandledKeyInput: return Offer(hooks.UnhandledKeyInput);
        }
        return false;
    }

    private static gf_state StateNamed(IntPtr name) => new()
    {
        name = name,
        enter = Callbacks.Enter,
        exit = Callbacks.Exit,
        update = Callbacks.Update,
        fixed_update = Callbacks.FixedUpdate,
        input = Callbacks.Input,
        unhandled_input = Callbacks.UnhandledInput,
        unhandled_key_input = Callbacks.UnhandledKeyInput,
    };

    /// <summary>C gives a machine's failures no sentence.</summary>
    private static bool Finish(int mark, FlowResult result)
    {
        Faults.Rethrow(mark);
        if (result == FlowResult.Ok) return true;
        if (result is FlowResult.Refused or FlowResult.Disconnected) return false;
        throw FlowException.For(result, result switch
        {
            FlowResult.Argument => "A state's name is no tag or was added twice, an option does not apply, or the machine has stopped.",
            FlowResult.Nested => "A machine's hook cannot update that machine or give it input.",
            FlowResult.Endless => "The machine's hooks kept asking for changes, and were cut off.",
            FlowResult.QueueFull => "Too many changes are waiting. Ask for fewer in one hook, or poll first.",
            _ => "",
        });
    }

    private bool Offer(Func<object, bool>? hook) => hook != null && hook(offered!);

    private StateHooks FindHooks(IntPtr name)
    {
        if (*(byte*)name == 0) return Global;
        return hooksByName.TryGetValue(name, out StateHooks hooks) ? hooks : otherStates!;
    }

    private void CheckNotBegun()
    {
        if (isDisposed) throw new ObjectDisposedException(nameof(StateMachine));
        if (handle != null) throw new InvalidOperationException("The machine has begun. Add its states first, and begin it once.");
    }

    private void Begin(string? initial, FlowClient? client, Channel channel)
    {
        CheckNotBegun();
        int mark = Faults.Mark;
        FlowResult result = FlowResult.Argument;
        handle = new MachineHandle();
        try
        {
            gf_machine_options options = Describe(handle);
            options.initial = handle.Memory.TextOrNull(initial);
            options.channel = channel;
            if (client != null)
            {
                options.client = client.Handle.DangerousGetHandle();
                keptByClient = client.Handle.Keep(this);
                followed = client;
            }
            result = Make(handle, &options);
        }
        finally
        {
            if (result != FlowResult.Ok) Release();
        }
        Finish(mark, result);
    }

    private static FlowResult Make(MachineHandle made, gf_machine_options* options)
    {
        // A first hook may dispose of the machine, which must last until C returns.
        bool isHeld = false;
        made.DangerousAddRef(ref isHeld);
        try
        {
            IntPtr machine;
            FlowResult result = Api.gf_machine_new_sized(options, sizeof(gf_machine_options), sizeof(gf_state), &machine);
            made.Adopt(machine);
            return result;
        }
        finally
        {
            made.DangerousRelease();
        }
    }

    private gf_machine_options Describe(MachineHandle owner)
    {
        var states = new gf_state[added.Count];
        for (int i = 0; i < states.Length; i++)
        {
            states[i] = StateNamed(owner.Memory.Text(added[i].Name));
            hooksByName.Add(states[i].name, added[i].Hooks);
        }
        return new gf_machine_options
        {
            states = owner.Memory.Copy<gf_state>(states),
            state_count = states.Length,
            other_states = otherStates == null ? IntPtr.Zero : owner.Memory.Copy<gf_state>(new[] { StateNamed(IntPtr.Zero) }),
            user = owner.Keep(this),
            global_enter = Callbacks.Enter,
            global_exit = Callbacks.Exit,
            global_pre_update = Callbacks.Update,
            global_post_update = Callbacks.AfterUpdate,
            global_pre_fixed_update = Callbacks.FixedUpdate,
            global_post_fixed_update = Callbacks.AfterFixedUpdate,
            global_input = Callbacks.Input,
            global_unhandled_input = Callbacks.UnhandledInput,
            global_unhandled_key_input = Callbacks.UnhandledKeyInput,
            on_outcome = Callbacks.MachineOutcome,
        };
    }

    private void Release()
    {
        handle?.Dispose();
        handle = null;
        hooksByName.Clear();
        if (followed is { IsDisposed: false }) followed.Handle.Drop(keptByClient);
        followed = null;
    }

    /// <summary>Reads a text of the machine's, which must not be finalized meanwhile.</summary>
    private string Text(IntPtr borrowed)
    {
        string text = Utf8.Share(borrowed);
        GC.KeepAlive(handle);
        return text;
    }
}
