namespace GameFlow.Tests;

internal static class EventTests
{
    public static void AnEventCanBeKept(FlowClient flow)
    {
        var kept = new List<FlowEvent>();
        flow.Changed += kept.Add;
        Done(flow.Set(Channel.UI, "Options", new ChangeOptions { Source = "menü", Frame = 7, Data = { ["page"] = 2 } }));
        Done(flow.Set(Channel.LevelLogic, "Countdown"));
        flow.PollUntil(() => kept.Count == 3);
        flow.Dispose();
        FlowEvent first = kept[0];
        Equal((Channel.UI, Tags.UI.Title, Tags.UI.Options, EventKind.Set), (first.Channel, first.From, first.To, first.Kind));
        Equal(("menü", 7, 2), (first.Source, first.Frame, first.Data["page"].AsLong()));
        Equal(("game", null, first.Seq + 1), (kept[1].Source, kept[1].Frame, kept[1].Seq));
        Equal(EventVia.Timeout, kept[2].Via);
    }

    public static void TimeStandsWhileItIsHeld(FlowClient flow)
    {
        Done(flow.Set(Channel.LevelLogic, "Running"));
        var since = System.Diagnostics.Stopwatch.StartNew();
        flow.PollUntil(() => since.ElapsedMilliseconds > 5);
        Done(flow.Set(Channel.Global, "InGame.Paused", new ChangeOptions { Force = true }));
        long stored = flow.Call("get", Channel.LevelLogic)["elapsed_us"].AsLong();
        Equal((true, TimeSpan.FromTicks(stored * 10)), (flow.IsHeld(Channel.LevelLogic), flow.Elapsed(Channel.LevelLogic)));
        True(stored > 1000);
    }

    public static void ASubscriptionHearsItsBranchUntilItEnds(FlowClient flow)
    {
        var log = new List<string>();
        IDisposable subscription = null;
        subscription = flow.Subscribe(Channel.AI, "Fight", change =>
        {
            log.Add(flow.ShortTag(Channel.AI, change.To));
            if (log.Count == 2) subscription.Dispose();
        });
        Done(flow.Set(Channel.Actors, "Fight"));
        foreach (string state in new[] { "Idle", "Fight.Near", "Flee", "Fight.Far" }) Done(flow.Set(Channel.AI, state));
        flow.Poll();
        Heard("Fight.Near, Flee", log);
        subscription.Dispose();
        Throws<ArgumentException>(() => flow.Subscribe((Channel)40, change => { }));
    }

    public static void RefusalsAndMarkersAreHeard(FlowClient flow)
    {
        var log = new List<string>();
        void LogRefusal(FlowValue refusal) => log.Add(refusal["reason"].AsString());
        flow.Refused += LogRefusal;
        flow.Marked += marker => log.Add(marker["text"].AsString());
        flow.Set(Channel.Global, "GameOver");
        flow.PollUntil(() => log.Count == 1);
        flow.Refused -= LogRefusal;
        flow.Set(Channel.Global, "InGame.Paused");
        flow.Mark("Tür");
        flow.PollUntil(() => log.Count == 2);
        Heard("not_allowed, Tür", log);
    }

    public static void AWarningHandlerMayCallTheClient(FlowClient flow)
    {
        string warning = null;
        flow.Warning += message =>
        {
            Done(flow.Set(Channel.UI, "Options"));
            warning = message;
        };
        using var machine = new StateMachine();
        machine.Add("MainMneu", new StateHooks());
        machine.Follow(flow, Channel.Global);
        flow.PollUntil(() => warning != null);
        Has("MainMneu", warning);
    }

    public static void WhatAHandlerThrowsComesFromPoll(FlowClient flow)
    {
        var log = new List<string>();
        using var machine = new StateMachine();
        machine.Start();
        flow.Subscribe(Channel.AI, Explode);
        flow.Subscribe(Channel.AI, change =>
        {
            machine.Set("Heard"); // must not throw the other handler's exception
            log.Add(Throws<FlowException>(() => flow.Poll()).Result.ToString());
        });
        Done(flow.Set(Channel.AI, "A"));
        Has(nameof(Explode), Throws<FormatException>(() => flow.Poll()).StackTrace);
        Done(flow.Set(Channel.AI, "B"));
        Done(flow.Set(Channel.AI, "C"));
        Equal(2, Throws<AggregateException>(() => flow.Poll()).InnerExceptions.Count);
        Heard("Nested, Nested, Nested", log);
        True(flow.Poll());
    }

    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    private static void Explode(FlowEvent change) => throw new FormatException(change.To);
}
