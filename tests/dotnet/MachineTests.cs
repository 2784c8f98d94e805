namespace GameFlow.Tests;

internal static class MachineTests
{
    public static void HooksRunInOrder()
    {
        var log = new List<string>();
        using var machine = new StateMachine();
        Trace(machine.Global, log, () => "*");
        machine.Global.AfterUpdate = seconds => log.Add("after");
        machine.Global.AfterFixedUpdate = seconds => log.Add("after fixed");
        machine.Add("Fight", Trace(new StateHooks(), log, () => "F"));
        machine.AddOthers(Trace(new StateHooks(), log, () => machine.HookName));
        machine.Start("Fight.Near");
        Heard("enter *, enter F, enter Fight.Near", log);
        machine.Set("fight.Far");
        Heard("exit *, exit Fight.Near, enter *, enter fight.Far", log);
        machine.Update(2);
        machine.FixedUpdate(3);
        Heard("2 *, 2 F, 2 fight.Far, after, fixed 3 *, fixed 3 F, fixed 3 fight.Far, after fixed", log);
        True(machine.Input("input F"));
        Heard("input *, input fight.Far, input F", log);
        machine.Enable(Dispatches.Input | Dispatches.Update, false);
        machine.Update(1);
        True(!machine.Input("key *") && machine.Input("key *", isKey: true));
        Heard("unhandled *, unhandled fight.Far, unhandled F, unhandled *, unhandled fight.Far, unhandled F, key *", log);
        machine.Stop();
        Heard("exit *, exit fight.Far, exit F", log);
    }

    public static void ALocalMachineHasAStack()
    {
        using var machine = new StateMachine();
        machine.Add("Boot", new StateHooks { Enter = () => machine.Set("Idle") });
        machine.Start("Boot");
        True(machine.Set("Talk", new ChangeOptions { Push = true }));
        Equal((1, "Idle"), (machine.StackDepth, machine.StackNameAt(0)));
        True(machine.Back() && !machine.Back());
        Equal(("Idle", "Talk"), (machine.CurrentName, machine.LastName));
    }

    public static void AFollowerAsksTheRules(FlowClient flow)
    {
        var log = new List<string>();
        using var machine = new StateMachine();
        machine.Add(Tags.Global.MainMenu, Trace(new StateHooks(), log, () => "menu"));
        machine.Add("Loading", Trace(new StateHooks(), log, () => "loading"));
        machine.Answered += outcome => log.Add(outcome.Result.ToString());
        flow.Changed += change => log.Add($"frame {change.Frame}");
        machine.Follow(flow, Channel.Global);
        machine.Frame = 9;
        True(machine.Set("GameOver"));
        flow.PollUntil(() => log.Count == 2);
        True(machine.Set(Tags.Global.Loading));
        flow.PollUntil(() => log.Count == 6);
        Heard("enter menu, Refused, frame 9, exit menu, enter loading, Ok", log);
    }

    public static void AHookThatThrowsLeavesTheMachineWhole()
    {
        var log = new List<string>();
        using var machine = new StateMachine();
        machine.Add("A", new StateHooks
        {
            Enter = () => throw new FormatException(),
            Exit = () => throw new FormatException(),
            Update = machine.Update,
            Input = input => throw new FormatException(),
        });
        machine.Add("B", Trace(new StateHooks(), log, () => "B"));
        Throws<FormatException>(() => machine.Start("A"));
        Throws<FormatException>(() => machine.Input("key"));
        Equal(FlowResult.Nested, Throws<FlowException>(() => machine.Update(1)).Result);
        Throws<FormatException>(() => machine.Set("B"));
        Heard("enter B", log);
    }

    public static void AnyHookMayDisposeOfItsMachine(FlowClient flow)
    {
        var log = new List<string>();
        StateMachine DisposedIn(string state)
        {
            var machine = new StateMachine();
            machine.Add(state, new StateHooks { Enter = machine.Dispose });
            machine.Add(state + ".Inner", Trace(new StateHooks(), log, () => "too late"));
            return machine;
        }
        StateMachine first = DisposedIn("A"), local = DisposedIn("A"), follower = DisposedIn("A");
        first.Start("A.Inner");
        local.Start();
        local.Set("A.Inner");
        follower.Follow(flow, Channel.AI);
        Done(flow.Finish(flow.SetAsync(Channel.AI, "A.Inner")));
        Heard("", log);
        foreach (StateMachine machine in new[] { first, local, follower }) Throws<ObjectDisposedException>(() => machine.Update(1));
    }

    public static void MistakesAreNamed()
    {
        using var machine = new StateMachine();
        Throws<InvalidOperationException>(() => machine.Update(1));
        machine.Add("Ping", new StateHooks { Enter = () => machine.Set("Pong") });
        machine.Add("Pong", new StateHooks { Enter = () => machine.Set("Ping") });
        Throws<ArgumentException>(() => machine.Start("No..Tag"));
        Equal(FlowResult.Endless, Throws<FlowException>(() => machine.Start("Ping")).Result);
        machine.Start("Calm");
        Throws<InvalidOperationException>(() => machine.Add("Late", new StateHooks()));
        Throws<ArgumentException>(() => machine.Set("Angry", new ChangeOptions { Force = true }));
        Equal("Calm", machine.CurrentName);
    }

    // An input hook takes the input that equals its own line.
    private static StateHooks Trace(StateHooks hooks, List<string> log, Func<string> name)
    {
        bool Log(string what, object input = null)
        {
            log.Add($"{what} {name()}");
            return log[^1].Equals(input);
        }
        hooks.Enter = () => Log("enter");
        hooks.Exit = () => Log("exit");
        hooks.Update = seconds => Log($"{seconds}");
        hooks.FixedUpdate = seconds => Log($"fixed {seconds}");
        hooks.Input = input => Log("input", input);
        hooks.UnhandledInput = input => Log("unhandled", input);
        hooks.UnhandledKeyInput = input => Log("key", input);
        return hooks;
    }
}
