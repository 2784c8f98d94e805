using GameFlow.Native;

namespace GameFlow;

/// <summary>A call failed. A refused change is no exception: see <see cref="Outcome"/>.</summary>
public sealed class FlowException : Exception
{
    internal FlowException(FlowResult result, string message) : base(message) => Result = result;

    /// <summary>The kind of failure.</summary>
    public FlowResult Result { get; }

    internal static Exception For(FlowResult result, string message)
    {
        if (message.Length == 0) message = Utf8.Decode(Api.gf_result_name(result));
        return result == FlowResult.Argument ? new ArgumentException(message) : new FlowException(result, message);
    }
}
