using System.Reflection;

namespace GameFlow.Tests;

// Runs each public method of each class named *Tests, or those whose names have one of the arguments. A test that takes
// a FlowClient runs embedded, hosted and on a daemon.
internal static class Program
{
    public static string Runtime => Type.GetType("Mono.Runtime") == null ? ".NET" : "Mono";

    private static int Main(string[] only)
    {
        foreach (string name in new[] { "ADDRESS", "INSTANCE", "TOKEN" })
            Environment.SetEnvironmentVariable("GAMEFLOW_" + name, null);
        if (only.Contains("--bench")) return Benchmark.Run();

        var tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .Where(test => only.Length == 0 || only.Any(NameOf(test).Contains));
        var results = new List<bool>();
        foreach (MethodInfo test in tests)
        {
            bool takesClient = test.GetParameters().Any(parameter => parameter.ParameterType == typeof(FlowClient));
            foreach (string way in takesClient ? Rig.Ways : [null]) results.Add(Passes(test, way));
        }
        bool passed = results.Count > 0 && !results.Contains(false);
        Console.WriteLine($"[  {(passed ? "PASSED" : "FAILED")}  ] {results.Count(ok => ok)} of {results.Count} on {Runtime}");
        return passed ? 0 : 1;
    }

    private static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

    private static bool Passes(MethodInfo test, string way)
    {
        try
        {
            using var rig = new Rig();
            using FlowClient flow = way == null ? null : rig.Open(way);
            test.Invoke(null, test.GetParameters().Select(p => p.ParameterType == typeof(Rig) ? rig : (object)flow).ToArray());
            return true;
        }
        catch (Exception fault)
        {
            Console.WriteLine($"[  FAILED  ] {NameOf(test)} {way}\n{fault.InnerException ?? fault}");
            return false;
        }
    }
}
