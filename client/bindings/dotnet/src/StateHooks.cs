namespace GameFlow;

internal enum Hook { Enter, Exit, Update, FixedUpdate, AfterUpdate, AfterFixedUpdate, Input, UnhandledInput, UnhandledKeyInput }

/// <summary>What a state or a branch does. Any hook may be null, and may be replaced at any time.</summary>
public class StateHooks
{
    /// <summary>Runs on entering, after the branches above.</summary>
    public Action? Enter { get; set; }

    /// <summary>Runs on leaving, before the branches above.</summary>
    public Action? Exit { get; set; }

    /// <summary>Gets the seconds given to <see cref="StateMachine.Update"/>, after the branches above.</summary>
    public Action<float>? Update { get; set; }

    /// <summary>The same for <see cref="StateMachine.FixedUpdate"/>.</summary>
    public Action<float>? FixedUpdate { get; set; }

    /// <summary>Is offered input before the branches above, and returns whether it took it.</summary>
    public Func<object, bool>? Input { get; set; }

    /// <summary>Is offered what no <see cref="Input"/> took.</summary>
    public Func<object, bool>? UnhandledInput { get; set; }

    /// <summary>Is offered a key that no <see cref="UnhandledInput"/> took.</summary>
    public Func<object, bool>? UnhandledKeyInput { get; set; }
}

/// <summary>Hooks that run in every state. Each runs before the state's own, but for the two that say after.</summary>
public sealed class GlobalHooks : StateHooks
{
    /// <summary>Runs after the state's updates.</summary>
    public Action<float>? AfterUpdate { get; set; }

    /// <summary>Runs after the state's fixed updates.</summary>
    public Action<float>? AfterFixedUpdate { get; set; }
}
