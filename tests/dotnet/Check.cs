using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace GameFlow.Tests;

internal static class Check
{
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(30);

    public static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
            throw new InvalidOperationException($"Line {line}: expected <{expected}>, but got <{actual}>.");
    }

    public static void True(bool condition, [CallerLineNumber] int line = 0) => Equal(true, condition, line);

    public static void Done(Outcome outcome, [CallerLineNumber] int line = 0) => Equal("Ok", outcome.ToString(), line);

    public static void Has(string part, string text, [CallerLineNumber] int line = 0) =>
        Equal(part, text.Contains(part) ? part : text, line);

    // Compares what was logged since the last time.
    public static void Heard(string expected, List<string> log, [CallerLineNumber] int line = 0)
    {
        Equal(expected, string.Join(", ", log), line);
        log.Clear();
    }

    public static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
    {
        try { action(); }
        catch (T fault) { return fault; }
        throw new InvalidOperationException($"Line {line}: no {typeof(T).Name} was thrown.");
    }

    public static void PollUntil(this FlowClient flow, Func<bool> condition, [CallerLineNumber] int line = 0)
    {
        var clock = Stopwatch.StartNew();
        for (flow.Poll(); !condition(); flow.Poll())
        {
            if (clock.Elapsed > Patience) throw new TimeoutException($"Line {line}: it never happened.");
            flow.Wait(TimeSpan.FromMilliseconds(100));
        }
    }

    public static T Finish<T>(this FlowClient flow, Task<T> task, [CallerLineNumber] int line = 0)
    {
        flow.PollUntil(() => task.IsCompleted, line);
        return task.GetAwaiter().GetResult();
    }
}
