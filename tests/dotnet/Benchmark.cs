using System.Diagnostics;

namespace GameFlow.Tests;

// What a read and an idle frame cost. tools/bench/README.md has the figures.
internal static class Benchmark
{
    private const int Rounds = 9, Calls = 200_000;
    private const double IdleFrameTargetNs = 5000;

    public static int Run()
    {
        Console.WriteLine($"{Program.Runtime}: the median of {Rounds} rounds of {Calls} calls, and their range");
        foreach (string way in Rig.Ways)
        {
            using var rig = new Rig();
            using FlowClient flow = rig.Open(way);
            if (Measure($"Idle Poll, {way}", () => flow.Poll()) > IdleFrameTargetNs) Console.WriteLine("  MISSED: over 5 µs");
        }

        using FlowClient game = Rig.Embed();
        Done(game.Set(Channel.Global, "InGame.Playing", new ChangeOptions { Force = true, Data = { ["laps"] = 3 } }));
        using var machine = new StateMachine();
        machine.Add("InGame.Playing", new StateHooks { Update = seconds => { } });
        machine.Follow(game, Channel.Global);
        Measure("Current", () => game.Current(Channel.Global));
        Measure("IsUnder", () => game.IsUnder(Channel.Global, "InGame"));
        Measure("DataLong", () => game.DataLong(Channel.Global, "laps"));
        Measure("A machine's Update, with one hook", () => machine.Update(1));
        return 0;
    }

    private static double Measure(string name, Action call)
    {
        // .NET optimises a method only once it has run for a while.
        for (var warming = Stopwatch.StartNew(); warming.ElapsedMilliseconds < 500;) call();
        var times = new double[Rounds];
        for (int round = 0; round < Rounds; round++)
        {
            var clock = Stopwatch.StartNew();
            for (int i = 0; i < Calls; i++) call();
            times[round] = clock.Elapsed.TotalMilliseconds * 1e6 / Calls;
        }
        Array.Sort(times);
        Console.WriteLine($"  {name,-36}{times[Rounds / 2],6:F0} ns ({times[0]:F0}-{times[^1]:F0})");
        return times[Rounds / 2];
    }
}
