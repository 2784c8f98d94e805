namespace GameFlow.Tests;

internal static class ServiceTests
{
    public static void TheCliAttachesToAHostedGame(Rig rig)
    {
        using FlowClient flow = rig.Open("hosted");
        string heard = null;
        flow.Changed += change => heard = change.To;
        rig.Cli("set", "Global", "Loading");
        flow.PollUntil(() => heard == Tags.Global.Loading);
        Done(flow.Set(Channel.UI, "Options"));
        Has("Options", rig.Cli("get", "UI"));
    }

    public static void AnEditedFolderIsAppliedOrLogged(Rig rig)
    {
        using FlowClient flow = rig.Open("hosted");
        bool changed = false;
        string errors = "";
        flow.RulesChanged += revision => changed = true;
        flow.Logged += (level, line) => errors += level == LogLevel.Error ? line : "";
        File.WriteAllText(rig.PathOf("rules/more.yaml"), "channels: {AI: {rules: {Dead: {terminal: true}}}}");
        flow.PollUntil(() => changed && flow.Call("rules", Channel.AI)["rules"].Items.Count == 1);
        File.WriteAllText(rig.PathOf("rules/more.yaml"), "chanels: {}");
        flow.PollUntil(() => errors.Contains("more.yaml:1"));
    }

    public static void RulesInMemoryCanBeReplaced()
    {
        using var flow = FlowClient.Host(new HostOptions { Rules = { ["flow.yaml"] = Rig.RulesText }, Timeout = Patience });
        FlowValue report = flow.ApplyRules(new Dictionary<string, string> { ["new.yaml"] = "\nchanels: {}" });
        Equal((false, 2), (report["ok"].AsBool(), report["diagnostics"][0]["line"].AsLong()));
        var open = new Dictionary<string, string> { ["new.yaml"] = "channels: {}" };
        True(flow.ApplyRules(open, dryRun: true)["ok"].AsBool() && !flow.CanSet(Channel.Global, "GameOver").Ok);
        True(flow.ApplyRules(open)["ok"].AsBool() && flow.CanSet(Channel.Global, "GameOver").Ok);
    }

    public static void AFailureToOpenSaysWhy(Rig rig)
    {
        FlowException[] faults =
        [
            Throws<FlowException>(() => FlowClient.Embed(new EmbedOptions { Rules = { ["bad.yaml"] = "chanels: {}\nsloots: 1" } })),
            Throws<FlowException>(() => FlowClient.Host(new HostOptions { Rules = { ["bad.yaml"] = "chanels: {}\nsloots: 1" } })),
        ];
        foreach (FlowException fault in faults)
        {
            Equal(FlowResult.Config, fault.Result);
            Has("bad.yaml:1", fault.Message);
            Has("bad.yaml:2", fault.Message);
        }
        Equal(FlowResult.Disconnected, Throws<FlowException>(() => FlowClient.Connect(new ConnectOptions { Address = rig.Socket })).Result);
        using FlowClient first = rig.Open("hosted");
        Equal(FlowResult.Listen, Throws<FlowException>(() => rig.Open("hosted")).Result);
        var absent = new ConnectOptions { Address = rig.Socket, Instance = "absent", MustExist = true, Timeout = Patience };
        Equal(FlowResult.NotFound, Throws<FlowException>(() => FlowClient.Connect(absent)).Result);
    }

    public static void TheGamePlaysOnWhileTheDaemonIsAway(Rig rig)
    {
        using FlowClient flow = rig.Open("on a daemon");
        var log = new List<string>();
        Done(flow.Set(Channel.Global, "Loading"));
        flow.Poll();
        flow.ConnectionChanged += connected => log.Add(connected ? "up" : "down");
        rig.KillDaemon();
        flow.PollUntil(() => log.Count == 1);
        Equal((false, Tags.Global.Loading), (flow.Poll(), flow.Current(Channel.Global)));
        Equal(FlowResult.Disconnected, flow.Set(Channel.UI, "Options").Result);
        Equal(FlowResult.Disconnected, flow.Finish(flow.SetAsync(Channel.UI, "Options")).Result);
        Equal(FlowResult.Disconnected, Throws<FlowException>(() => flow.Save()).Result);
        rig.StartDaemon();
        flow.PollUntil(() => log.Count == 2);
        Heard("down, up", log);
        Done(flow.Set(Channel.UI, "Options"));
    }

    public static void AReplacedDatabaseIsAGap(Rig rig)
    {
        using FlowClient flow = rig.Open("on a daemon");
        bool missed = false;
        flow.Gap += () => missed = true;
        Done(flow.Set(Channel.Global, "Loading"));
        rig.KillDaemon();
        foreach (string file in Directory.GetFiles(rig.PathOf(""), "db*")) File.Delete(file);
        rig.StartDaemon();
        flow.PollUntil(() => missed);
        Equal(Tags.Global.MainMenu, flow.Current(Channel.Global));
    }

    public static void AWillIsAppliedUnlessItIsCleared(Rig rig)
    {
        using FlowClient flow = rig.Open("on a daemon");
        using (FlowClient polite = rig.Connect())
        {
            polite.SetWill(FlowStep.Set(Channel.AI, "Lost"));
            polite.SetWill();
        }
        using (FlowClient other = rig.Connect()) other.SetWill(FlowStep.Set(Channel.Systems, "Lost"));
        flow.PollUntil(() => flow.IsCurrent(Channel.Systems, "Lost"));
        Equal("", flow.Current(Channel.AI));
    }

    public static void ARecordingCanBeReadBack(FlowClient flow, Rig rig)
    {
        string path = rig.PathOf("bug.gfrec");
        flow.Export(path);
        Equal(FlowResult.BadRequest, Throws<FlowException>(() => flow.Export(path)).Result);
        Done(flow.Set(Channel.Global, "Loading"));
        True(flow.Finish(flow.ExportAsync(path, overwrite: true))["events"].AsLong() > 0);
        using var recording = FlowClient.Embed(new EmbedOptions { Database = path, ReadOnly = true });
        Equal((true, Tags.Global.Loading), (recording.IsReadOnly, recording.Current(Channel.Global)));
    }

    public static void APlanBuildsAndWiresActors(FlowClient flow)
    {
        var log = new List<string>();
        using Plan plan = flow.FetchPlan("Character");
        Equal(("Hero", 12.5, "[Team.Red]"), (plan.Asset, plan.Fields["walk_speed"].AsDouble(), plan.Fields["granted_tags"].ToString()));
        IDisposable wiring = flow.Construct(plan, (type, name) => log.Add($"{type} {name}"), change => log.Add($"{change.Channel}"));
        Throws<FormatException>(() => flow.Construct(plan, (type, name) => throw new FormatException(), change => log.Add("failed")));
        Done(flow.Set(Channel.UI, "Options"));
        Done(flow.Finish(flow.SetAsync(Channel.LevelLogic, "Running")));
        wiring.Dispose();
        Done(flow.Finish(flow.SetAsync(Channel.LevelLogic, "Over")));
        Heard("Health Health, Haptics Rumble, LevelLogic", log);

        PlanOptions[] without = [new() { Profile = "desktop" }, new() { Capabilities = [] }, new() { Role = NetworkRole.Server }];
        foreach (PlanOptions options in without.Append(new PlanOptions { Has = ["Haptics"] }))
        {
            using Plan less = flow.Finish(flow.FetchPlanAsync("Character", options));
            flow.Construct(less, (type, name) => log.Add(type));
            Heard("Health", log);
        }
    }

    public static void AnOverrideMakesAPlanStale(FlowClient flow)
    {
        var options = new PlanOptions { World = "main" };
        flow.OpenWorld("main");
        using Plan plan = flow.FetchPlan("Character", options);
        True(flow.IsStale(null) && !flow.IsStale(plan));
        flow.OverrideAsset("main", "Character", "Ghost");
        flow.PollUntil(() => flow.IsStale(plan));
        using Plan fresh = flow.FetchPlan("Character", options);
        Equal("Ghost", fresh.Asset);
        flow.CloseWorld("main");
        flow.PollUntil(() => flow.IsStale(fresh));
        plan.Dispose();
        Throws<ObjectDisposedException>(() => flow.Construct(plan, null));
    }
}
