using System.Runtime.ExceptionServices;

namespace GameFlow.Native;

/// <summary>Holds what callbacks throw until C has returned, as an exception must not pass through its frames.</summary>
internal static class Faults
{
    [ThreadStatic] private static List<Exception>? held;

    /// <summary>Taken before a call, so that a call within a callback rethrows only its own.</summary>
    public static int Mark => held?.Count ?? 0;

    public static void Hold(Exception fault) => (held ??= []).Add(fault);

    public static void Rethrow(int mark)
    {
        if (held == null || held.Count == mark) return;
        List<Exception> faults = held.GetRange(mark, held.Count - mark);
        held.RemoveRange(mark, faults.Count);
        if (faults.Count > 1) throw new AggregateException(faults);
        ExceptionDispatchInfo.Capture(faults[0]).Throw();
    }
}
