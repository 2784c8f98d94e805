namespace GameFlow.Native;

/// <summary>Warnings and lines of the log. C gives them where the client must not be called, so they wait here.</summary>
internal sealed class Notices
{
    private const int MostWaiting = 1024;

    private readonly Queue<(LogLevel? Level, string Message)> waiting = new();
    private int dropped;

    public int Count => waiting.Count;

    /// <summary>A warning has no level.</summary>
    public void Add(LogLevel? level, string message)
    {
        if (waiting.Count < MostWaiting) waiting.Enqueue((level, message));
        else dropped++;
    }

    public (LogLevel? Level, string Message) Take()
    {
        var notice = waiting.Dequeue();
        if (dropped > 0) waiting.Enqueue((LogLevel.Warning, $"{dropped} lines were dropped, as Poll was not called."));
        dropped = 0;
        return notice;
    }
}
