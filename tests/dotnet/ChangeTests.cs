namespace GameFlow.Tests;

internal static class ChangeTests
{
    public static void ARefusalIsAnOutcomeWithItsRule(FlowClient flow)
    {
        Outcome outcome = flow.Set(Channel.Global, "GameOver");
        Equal((FlowResult.Refused, OutcomeCode.ValidationError, RefusalReason.NotAllowed), (outcome.Result, outcome.Code, outcome.Reason));
        Equal(("flow.yaml:6", 101, null), (outcome.Rule, outcome.ErrorCode, outcome.FailedAt));
        Has("Allowed: Loading", outcome.Message);
        Done(flow.Set(Channel.Global, "GameOver", new ChangeOptions { Force = true }));
        Equal(RefusalReason.UnexpectedState, flow.Set(Channel.Global, "MainMenu", new ChangeOptions { Expect = "Loading" }).Reason);
    }

    public static void GeneratedConstantsEqualWhatIsRead(FlowClient flow)
    {
        Equal(Tags.Global.MainMenu, flow.Current(Channel.Global));
        Done(flow.Set(Channel.Global, "loading"));
        Equal((Tags.Global.Loading, Tags.Global.MainMenu), (flow.Current(Channel.Global), flow.Previous(Channel.Global)));
        Done(flow.Set(Channel.Global, Tags.Global.InGamePlaying));
        True(flow.IsUnder(Channel.Global, Tags.Global.InGame) && !flow.IsCurrent(Channel.Global, Tags.Global.InGame));
        Equal("InGame.Playing", flow.ShortTag(Channel.Global, Tags.Global.InGamePlaying));

        string heard = null;
        flow.Subscribe(Channel.UI, change => heard = change.To);
        string[] tags = typeof(Tags.UI).GetFields().Select(field => (string)field.GetValue(null)).ToArray();
        Equal(7, tags.Length);
        foreach (string tag in tags)
        {
            Done(flow.Finish(flow.SetAsync(Channel.UI, tag, new ChangeOptions { Reenter = true })));
            Equal((tag, tag), (flow.Current(Channel.UI), heard));
        }
    }

    public static void StacksAndDataSurviveASave(FlowClient flow)
    {
        var options = new ChangeOptions { Push = true, Data = { ["track"] = "Dünes 🏁", ["laps"] = 3, ["grip"] = 0.5f, ["wet"] = true } };
        Done(flow.Set(Channel.UI, "Options", options));
        string save = flow.Save();
        long run = flow.Run;
        flow.Reset("again");
        Equal((run + 1, 0, false), (flow.Run, flow.StackDepth(Channel.UI), flow.HasData(Channel.UI, "laps")));

        Done(flow.Set(Channel.Global, "Loading"));
        Done(flow.Restore(save, new ChangeOptions { Channels = [Channel.UI] }));
        Equal(Tags.Global.Loading, flow.Current(Channel.Global));
        Equal(("Dünes 🏁", 3), (flow.DataString(Channel.UI, "track"), flow.DataLong(Channel.UI, "laps")));
        Equal((0.5, true), (flow.DataDouble(Channel.UI, "grip"), flow.DataBool(Channel.UI, "wet")));
        Equal("{track: Dünes 🏁, laps: 3, grip: 0.5, wet: True}", flow.Data(Channel.UI).ToString());
        Equal((Tags.UI.Title, "", ""), (flow.StackAt(Channel.UI, 0), flow.StackAt(Channel.UI, 1), flow.StackAt(Channel.UI, -1)));
        Done(flow.Back(Channel.UI));
        Equal(Tags.UI.Title, flow.Current(Channel.UI));

        Done(flow.Finish(flow.RestoreAsync(save)));
        Equal((Tags.Global.MainMenu, Tags.UI.Options), (flow.Current(Channel.Global), flow.Current(Channel.UI)));
        Equal(FlowResult.BadRequest, flow.Restore("{").Result);
        Throws<ArgumentException>(() => flow.Restore(save, new ChangeOptions { Channels = [] }));
    }

    public static void ABatchIsWholeOrStopsWhereItFails(FlowClient flow)
    {
        FlowStep[] steps =
        [
            FlowStep.Set(Channel.UI, "Options", new StepOptions { Push = true }),
            FlowStep.Set(Channel.AI, "Alert", new StepOptions { Data = { ["level"] = 2 } }),
            FlowStep.Set(Channel.Global, "GameOver"),
        ];
        Equal((2, Tags.UI.Title), (flow.Batch(BatchMode.Parallel, steps).FailedAt, flow.Current(Channel.UI)));
        Equal((2, 2), (flow.Batch(BatchMode.Sequential, steps).Applied, flow.DataLong(Channel.AI, "level")));
        steps = [FlowStep.Back(Channel.UI), FlowStep.Set(Channel.AI, "Calm"), FlowStep.Revert(Channel.AI)];
        Equal(3, flow.Finish(flow.BatchAsync(BatchMode.Parallel, steps)).Applied);
        True(flow.IsCurrent(Channel.UI, "Title") && flow.IsCurrent(Channel.AI, "Alert"));
    }

    public static void AQuestionChangesNothing(FlowClient flow)
    {
        Done(flow.Set(Channel.UI, "Options", new ChangeOptions { Push = true }));
        long seq = flow.Seq;
        FlowStep[] steps = [FlowStep.Set(Channel.Global, "Loading")];
        Outcome[] answers =
        [
            flow.CanSet(Channel.UI, "Title"),
            flow.Finish(flow.CanSetAsync(Channel.UI, "Title")),
            flow.CanRevert(Channel.UI),
            flow.Finish(flow.CanRevertAsync(Channel.UI)),
            flow.CanBack(Channel.UI),
            flow.Finish(flow.CanBackAsync(Channel.UI)),
            flow.CanBatch(BatchMode.Parallel, steps),
            flow.Finish(flow.CanBatchAsync(BatchMode.Parallel, steps)),
        ];
        foreach (Outcome answer in answers) Done(answer);
        Equal((RefusalReason.EmptyStack, seq), (flow.CanBack(Channel.AI).Reason, flow.Seq));
        Done(flow.Finish(flow.BackAsync(Channel.UI)));
        Done(flow.Finish(flow.RevertAsync(Channel.UI)));
        Done(flow.Revert(Channel.UI));
        Equal((seq + 3, Tags.UI.Title), (flow.Seq, flow.Current(Channel.UI)));
    }

    public static void ATaskCompletesInPollAfterItsEvent(FlowClient flow)
    {
        var log = new List<string>();
        int thread = Environment.CurrentManagedThreadId;
        flow.Subscribe(Channel.UI, change => log.Add("event"));
        async Task<bool> Play()
        {
            log.Add((await flow.SetAsync(Channel.UI, "Options")).ToString());
            log.Add((await flow.SetAsync(Channel.UI, "Options")).Code.ToString());
            return Environment.CurrentManagedThreadId == thread;
        }
        Task<bool> playing = Play();
        flow.Mark("A blocking call runs no handler.");
        Heard("", log);
        True(flow.Finish(playing));
        Heard("event, Ok, RedundantState", log);
    }

    public static void AFullQueueIsAnOutcome()
    {
        using var flow = FlowClient.Embed(new EmbedOptions { AsyncLimit = 1 });
        Task<Outcome> first = flow.SetAsync(Channel.UI, "A");
        Equal(FlowResult.QueueFull, flow.Finish(flow.SetAsync(Channel.UI, "B")).Result);
        Done(flow.Finish(first));
    }

    public static void TextThatCannotCrossIsRefusedWhole(FlowClient flow)
    {
        long seq = flow.Seq;
        using var machine = new StateMachine();
        machine.Start();
        foreach (string bad in new[] { "Title\0Screen", "Title\ud800", null })
        {
            Throws<ArgumentException>(() => flow.IsCurrent(Channel.UI, bad));
            Throws<ArgumentException>(() => flow.Set(Channel.AI, bad));
            Throws<ArgumentException>(() => flow.SetAsync(Channel.AI, bad));
            Throws<ArgumentException>(() => flow.Set(Channel.AI, "A", new ChangeOptions { Data = { ["key"] = bad } }));
            Throws<ArgumentException>(() => flow.Mark(bad));
            Throws<ArgumentException>(() => machine.Set(bad));
            Throws<ArgumentException>(() => FlowClient.Embed(new EmbedOptions { Rules = { ["flow.yaml"] = bad } }));
        }
        Throws<ArgumentException>(() => flow.Call("mark", "a\0b"));
        Equal(RefusalReason.MalformedTag, flow.Set(Channel.AI, new string('é', 5000)).Reason);
        Equal(seq, flow.Seq);
    }

    public static void AnyMethodCanBeCalled(FlowClient flow)
    {
        FlowValue allowed = flow.Call("allowed", Channel.Global, new Dictionary<string, object> { ["from"] = "GameOver" });
        Equal((Tags.Global.MainMenu, ValueKind.Nil), (allowed["states"][0].AsString(), allowed["no"][3]["such"].Kind));
        Done(flow.Set(Channel.UI, "Options"));
        var options = new Dictionary<string, object> { ["channels"] = new[] { Channel.UI }, ["limit"] = 1, ["newest"] = true };
        Equal(Tags.UI.Options, flow.Finish(flow.CallAsync("history", options))["events"].Items.Single()["to"].AsString());
        Equal(FlowResult.UnknownMethod, Throws<FlowException>(() => flow.Call("dance")).Result);
        Has("dance", Throws<FlowException>(() => flow.Finish(flow.CallAsync("dance"))).Message);
        var circle = new List<object>();
        circle.Add(circle);
        Throws<ArgumentException>(() => flow.Call("get", circle));
        Throws<ArgumentException>(() => flow.Call("get", DateTime.MinValue));
    }
}
