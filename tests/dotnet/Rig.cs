using System.Diagnostics;

namespace GameFlow.Tests;

// A temporary folder with the rules, and the programs that run on it.
internal sealed class Rig : IDisposable
{
    public static readonly string[] Ways = ["embedded", "hosted", "on a daemon"];
    public static readonly string Build = Environment.GetEnvironmentVariable("BUILD");
    public static readonly string RulesText = File.ReadAllText("tests/dotnet/rules/flow.yaml");

    private readonly string folder = Path.Combine(Path.GetTempPath(), "gf é " + Path.GetRandomFileName());
    private Process daemon;

    public Rig()
    {
        Directory.CreateDirectory(Rules);
        File.WriteAllText(PathOf("rules/flow.yaml"), RulesText);
    }

    public string Rules => PathOf("rules");
    public string Socket => PathOf("socket");

    public static FlowClient Embed() => FlowClient.Embed(new EmbedOptions { Name = "game", Rules = { ["flow.yaml"] = RulesText } });

    public static string Run(string program, params string[] arguments)
    {
        using Process process = Start(program, arguments);
        Task<string> errors = process.StandardError.ReadToEndAsync();
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        if (process.ExitCode != 0) throw new InvalidOperationException($"{program} failed: {output}{errors.Result}");
        return output;
    }

    public string PathOf(string name) => Path.Combine(folder, name);

    public string Cli(params string[] arguments) => Run(Build + "/bin/gameflow", [.. arguments, "--address", Socket]);

    public FlowClient Open(string way)
    {
        if (way == "embedded") return Embed();
        if (way == "hosted")
            return FlowClient.Host(new HostOptions { Name = "game", RulesFolder = Rules, Listen = Socket, Timeout = Patience });
        StartDaemon();
        return Connect();
    }

    public FlowClient Connect()
    {
        var flow = FlowClient.Connect(new ConnectOptions { Name = "game", Address = Socket, ConnectLater = true, Timeout = Patience });
        flow.PollUntil(() => flow.IsConnected);
        return flow;
    }

    public void StartDaemon() => daemon = Start(Build + "/bin/gameflowd", "--socket", Socket, "--db", PathOf("db"), "--config", Rules);

    public void KillDaemon()
    {
        if (daemon == null) return;
        if (!daemon.HasExited) daemon.Kill();
        daemon.WaitForExit();
        daemon.Dispose();
        daemon = null;
    }

    public void Dispose()
    {
        KillDaemon();
        Directory.Delete(folder, recursive: true);
    }

    private static Process Start(string program, params string[] arguments) =>
        Process.Start(new ProcessStartInfo(program, string.Join(" ", arguments.Select(argument => $"\"{argument}\"")))
        {
            UseShellExecute = false,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        });
}
