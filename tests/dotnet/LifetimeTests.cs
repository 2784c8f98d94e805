namespace GameFlow.Tests;

internal static class LifetimeTests
{
    public static void AHandlerMayDisposeOfEverything(FlowClient flow)
    {
        var log = new List<string>();
        using var machine = new StateMachine();
        machine.Global.Exit = () => log.Add("exit");
        IDisposable subscription = flow.Subscribe(Channel.UI, change => log.Add("later"));
        flow.Subscribe(Channel.Global, change =>
        {
            flow.Dispose();
            flow.Dispose();
            log.Add("closed");
        });
        machine.Follow(flow, Channel.UI);
        Task<Outcome> waiting = flow.SetAsync(Channel.Global, "Loading");
        Done(flow.Set(Channel.UI, "Options"));
        flow.Poll();
        Heard("closed", log);
        True(waiting.IsCanceled);
        Throws<ObjectDisposedException>(() => flow.Current(Channel.UI));
        Throws<ObjectDisposedException>(() => flow.Poll());
        subscription.Dispose();
        Equal(("Title", false), (machine.CurrentName, machine.Set("Options")));
    }

    public static void CodeAfterAnAwaitMayDispose(FlowClient flow)
    {
        async Task<bool> Quit()
        {
            await flow.SetAsync(Channel.UI, "Options");
            flow.Dispose();
            return true;
        }
        True(flow.Finish(Quit()) && flow.IsDisposed);
    }

    public static void AFirstHookOrAnInjectionMayDisposeOfTheClient(Rig rig)
    {
        FlowClient flow = rig.Open("hosted");
        using var machine = new StateMachine();
        machine.Global.Enter = flow.Dispose;
        machine.Follow(flow, Channel.UI);
        Equal(("Title", true), (machine.CurrentName, flow.IsDisposed));

        flow = rig.Open("hosted");
        Plan plan = flow.FetchPlan("Character");
        int injected = 0;
        flow.Construct(plan, (className, name) =>
        {
            injected++;
            plan.Dispose();
            flow.Dispose();
        }, change => { }).Dispose();
        Equal((2, false), (injected, File.Exists(rig.Socket)));
    }

    public static void AForgottenClientIsClosedAndRunsNoHandler(Rig rig)
    {
        var log = new List<string>();
        var options = new HostOptions { RulesFolder = rig.Rules, Database = rig.PathOf("db") };
        WeakReference forgotten = null;
        // On a thread that ends, as Mono takes any stale word on a stack for a reference.
        var thread = new Thread(() =>
        {
            var flow = FlowClient.Host(options);
            var machine = new StateMachine();
            machine.Global.Exit = () => log.Add(machine.CurrentName);
            machine.Follow(flow, Channel.UI);
            flow.Logged += (level, line) => log.Add(line);
            flow.Construct(flow.FetchPlan("Character"), null, change => log.Add(flow.Current(Channel.UI)));
            flow.SetAsync(Channel.UI, "Options");
            forgotten = new WeakReference(flow);
        });
        thread.Start();
        thread.Join();
        for (int i = 0; i < 100 && forgotten.IsAlive; i++) Collect();
        Collect();
        using var next = FlowClient.Host(options);
        Equal(Tags.UI.Options, next.Current(Channel.UI));
        Heard("", log);
    }

    public static void TheClientKeepsWhatListensToIt(FlowClient flow)
    {
        var log = new List<string>();
        var thread = new Thread(() =>
        {
            var machine = new StateMachine();
            machine.Add("Options", new StateHooks { Enter = () => log.Add("hook") });
            machine.Follow(flow, Channel.UI);
            flow.Subscribe(Channel.UI, change => log.Add("event"));
            flow.SetAsync(Channel.UI, "Options").ContinueWith(_ => log.Add("task"), TaskContinuationOptions.ExecuteSynchronously);
        });
        thread.Start();
        thread.Join();
        Collect();
        flow.PollUntil(() => log.Count == 3);
        Heard("hook, event, task", log);
    }

    public static void AFrameOfReadsMakesNoGarbage(FlowClient flow)
    {
        Done(flow.Set(Channel.UI, "Café", new ChangeOptions { Push = true, Data = { ["track"] = "Dunes", ["laps"] = 3 } }));
        using Plan plan = flow.FetchPlan("Character");
        using var machine = new StateMachine();
        double sum = 0;
        machine.AddOthers(new StateHooks { Update = seconds => sum += machine.HookName.Length, Input = input => true });
        machine.Start("A");
        void Frame()
        {
            flow.Poll();
            for (var channel = Channel.Global; channel <= Channel.Actors; channel++)
                sum += flow.Current(channel).Length + flow.Previous(channel).Length + flow.Elapsed(channel).Ticks;
            True(flow.IsCurrent(Channel.UI, "Café") && flow.IsUnder(Channel.Global, Tags.Global.MainMenu) && !flow.IsStale(plan));
            sum += flow.DataString(Channel.UI, "track").Length + flow.DataLong(Channel.UI, "laps") + flow.Seq;
            sum += flow.StackAt(Channel.UI, 0).Length + flow.ShortTag(Channel.UI, Tags.UI.Title).Length;
            sum += plan.Fields["walk_speed"].AsDouble() + machine.CurrentName.Length;
            machine.Set("B.C");
            machine.Update(1);
            machine.FixedUpdate(1);
            machine.Input("key");
            machine.Set("A");
        }
        Frame();
        Equal(0, Garbage(Frame));
        True(Garbage(() => flow.Data(Channel.UI)) > 0);
    }

    private static long Garbage(Action frame)
    {
        // A collection meanwhile would upset Mono's count.
        GC.Collect();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 1000; i++) frame();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    private static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}
