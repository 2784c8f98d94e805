using GameFlow.Native;

namespace GameFlow;

/// <summary>What became of a change, or would. A refusal and a daemon that is away are outcomes, not exceptions.</summary>
public sealed class Outcome
{
    internal unsafe Outcome(gf_outcome* outcome)
    {
        Result = outcome->result;
        Code = outcome->code;
        Reason = outcome->reason;
        Applied = outcome->applied;
        if (outcome->failed_at >= 0) FailedAt = outcome->failed_at;
        if (outcome->has_error_code != 0) ErrorCode = outcome->error_code;
        Seq = outcome->seq;
        Message = Utf8.Decode(outcome->message);
        Rule = Utf8.Decode(outcome->rule);
        Warning = Utf8.Decode(outcome->warning);
    }

    internal Outcome(FlowResult unsent, string message)
    {
        Result = unsent;
        Code = OutcomeCode.Unanswered;
        Message = message;
    }

    /// <summary>Whether the change was made, or would be.</summary>
    public bool Ok => Result == FlowResult.Ok;

    /// <summary>How the call ended.</summary>
    public FlowResult Result { get; }

    /// <summary>The verdict.</summary>
    public OutcomeCode Code { get; }

    /// <summary>Why it was refused.</summary>
    public RefusalReason Reason { get; }

    /// <summary>Of a batch: the events made, or that would be.</summary>
    public int Applied { get; }

    /// <summary>Of a batch: the index of the step that failed.</summary>
    public int? FailedAt { get; }

    /// <summary>The deciding rule's own <c>error_code</c>.</summary>
    public long? ErrorCode { get; }

    /// <summary>The instance's latest event.</summary>
    public long Seq { get; }

    /// <summary>What happened and what to do; "" on success.</summary>
    public string Message { get; }

    /// <summary>The deciding rules, such as "flow.yaml:6"; or "".</summary>
    public string Rule { get; } = "";

    /// <summary>A likely mistake in the request, whatever its result; or "".</summary>
    public string Warning { get; } = "";

    /// <summary>"Ok", or the message.</summary>
    public override string ToString() => Ok ? "Ok" : Message;
}
