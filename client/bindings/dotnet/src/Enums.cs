namespace GameFlow;

/// <summary>The eight channels. Each is in one state, or in none.</summary>
public enum Channel
{
    /// <summary>The game as a whole.</summary>
    Global,
    /// <summary>Menus and screens.</summary>
    UI,
    /// <summary>Characters.</summary>
    Characters,
    /// <summary>Artificial intelligence.</summary>
    AI,
    /// <summary>Cameras.</summary>
    Cameras,
    /// <summary>Services, such as the network.</summary>
    Systems,
    /// <summary>The level's own logic.</summary>
    LevelLogic,
    /// <summary>Other actors.</summary>
    Actors,
}

/// <summary>How a call ended.</summary>
public enum FlowResult
{
    /// <summary>It was done.</summary>
    Ok,
    /// <summary>The rules or the state said no.</summary>
    Refused,
    /// <summary>A mistake in the call itself.</summary>
    Argument,
    /// <summary>Memory ran out.</summary>
    Memory,
    /// <summary>There is no daemon. Nothing was changed.</summary>
    Disconnected,
    /// <summary>No answer came in time. Nothing was changed.</summary>
    Timeout,
    /// <summary>A write's reply was lost or late. It may have happened, and is never sent again.</summary>
    OutcomeUnknown,
    /// <summary>Nothing was queued. Poll, then try again.</summary>
    QueueFull,
    /// <summary>The configuration has errors.</summary>
    Config,
    /// <summary>The call is not allowed inside a handler or a hook.</summary>
    Nested,
    /// <summary>A machine's hooks kept asking for changes, and were cut off.</summary>
    Endless,
    /// <summary>The address to listen on is taken, or cannot be used.</summary>
    Listen,
    /// <summary>The service could not make sense of the request.</summary>
    BadRequest = 101,
    /// <summary>The service has no such method.</summary>
    UnknownMethod,
    /// <summary>This client may not do that.</summary>
    Forbidden,
    /// <summary>The request is past one of the service's limits.</summary>
    Limit,
    /// <summary>The database failed.</summary>
    Storage,
    /// <summary>What was named does not exist.</summary>
    NotFound,
    /// <summary>An error of a newer daemon.</summary>
    Other = 127,
}

/// <summary>The verdict on a change.</summary>
public enum OutcomeCode
{
    /// <summary>A refusal of a newer daemon.</summary>
    Other = -2,
    /// <summary>There is no verdict. The outcome's result says why.</summary>
    Unanswered,
    /// <summary>The change is allowed.</summary>
    Success,
    /// <summary>The request makes no sense here.</summary>
    InvalidContext,
    /// <summary>The rules forbid it.</summary>
    ValidationError,
    /// <summary>It is at odds with the state.</summary>
    Conflict,
    /// <summary>The channel is in that state already.</summary>
    RedundantState,
}

/// <summary>Why a change was refused.</summary>
public enum RefusalReason
{
    /// <summary>A reason of a newer daemon.</summary>
    Other = -1,
    /// <summary>There is no further reason.</summary>
    None,
    /// <summary>There is no such channel.</summary>
    UnknownChannel,
    /// <summary>The text is not a tag.</summary>
    MalformedTag,
    /// <summary>The tag belongs to another channel.</summary>
    OutsideChannel,
    /// <summary>The channel is strict, and lacks the tag.</summary>
    Undeclared,
    /// <summary>The channel is not in the state that was expected.</summary>
    UnexpectedState,
    /// <summary>The current state cannot be left.</summary>
    Terminal,
    /// <summary>The rules do not allow the destination.</summary>
    NotAllowed,
    /// <summary>The rules deny the destination.</summary>
    Vetoed,
    /// <summary>There is no state to revert to.</summary>
    NoPrevious,
    /// <summary>The rules forbid reverting.</summary>
    RevertForbidden,
    /// <summary>The batch has no steps.</summary>
    EmptyBatch,
    /// <summary>A condition on another channel does not hold.</summary>
    Condition,
    /// <summary>The follow-ups do not end.</summary>
    Endless,
    /// <summary>The stack is full.</summary>
    StackFull,
    /// <summary>The stack has no such entry.</summary>
    EmptyStack,
}

/// <summary>What an event did.</summary>
public enum EventKind
{
    /// <summary>A kind of a newer daemon.</summary>
    Other = -1,
    /// <summary>A change under the rules.</summary>
    Set,
    /// <summary>A return to an earlier state.</summary>
    Revert,
    /// <summary>A change that skipped the rules.</summary>
    Force,
    /// <summary>The start of a run.</summary>
    Initial,
    /// <summary>The configuration renamed the state.</summary>
    Rename,
}

/// <summary>How an event came about.</summary>
public enum EventVia
{
    /// <summary>A way of a newer daemon.</summary>
    Other = -1,
    /// <summary>Just as its kind says.</summary>
    None,
    /// <summary>By going back on the stack.</summary>
    Back,
    /// <summary>By restoring a save.</summary>
    Restore,
    /// <summary>By entering the same state again.</summary>
    Reenter,
    /// <summary>By a rule's <c>sets</c>.</summary>
    Follow,
    /// <summary>By a rule's <c>timeout</c>.</summary>
    Timeout,
}

/// <summary>How a batch treats a step that fails.</summary>
public enum BatchMode
{
    /// <summary>All or nothing. No one ever sees a part of it.</summary>
    Parallel,
    /// <summary>It stops there, and earlier steps stay.</summary>
    Sequential,
}

/// <summary>What a <see cref="FlowValue"/> holds.</summary>
public enum ValueKind
{
    /// <summary>Nothing.</summary>
    Nil,
    /// <summary>True or false.</summary>
    Bool,
    /// <summary>A whole number.</summary>
    Whole,
    /// <summary>Any other number.</summary>
    Real,
    /// <summary>A string.</summary>
    Text,
    /// <summary>Values in order.</summary>
    List,
    /// <summary>Values by key.</summary>
    Map,
}

/// <summary>How much a line of the log matters.</summary>
public enum LogLevel
{
    /// <summary>For the record.</summary>
    Info,
    /// <summary>A likely mistake, as in the configuration.</summary>
    Warning,
    /// <summary>A configuration was not applied, or changes cannot be stored.</summary>
    Error,
}

/// <summary>Where an actor is built, which decides the components that it gets.</summary>
public enum NetworkRole
{
    /// <summary>Standalone, or a listen server.</summary>
    Host,
    /// <summary>A dedicated server.</summary>
    Server,
    /// <summary>The owning client.</summary>
    Owner,
    /// <summary>Any other client.</summary>
    Remote,
}

/// <summary>The kinds of hook that a machine can switch off.</summary>
[Flags]
public enum Dispatches
{
    /// <summary>No kind.</summary>
    None = 0,
    /// <summary>The update hooks.</summary>
    Update = 1,
    /// <summary>The fixed update hooks.</summary>
    FixedUpdate = 2,
    /// <summary>The input hooks.</summary>
    Input = 4,
    /// <summary>The hooks for unhandled input.</summary>
    UnhandledInput = 8,
    /// <summary>The hooks for unhandled keys.</summary>
    UnhandledKeyInput = 16,
}
