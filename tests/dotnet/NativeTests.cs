using System.IO.Compression;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace GameFlow.Tests;

internal static class NativeTests
{
    private const BindingFlags Statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
    private static readonly Assembly Library = typeof(FlowClient).Assembly;

    private static readonly Dictionary<string, string> Prefixes = new()
    {
        ["Channel"] = "",
        ["BatchMode"] = "",
        ["ValueKind"] = "",
        ["FlowResult"] = "ERR_",
        ["OutcomeCode"] = "CODE_",
        ["RefusalReason"] = "REASON_",
        ["EventKind"] = "KIND_",
        ["EventVia"] = "VIA_",
        ["LogLevel"] = "LOG_",
        ["NetworkRole"] = "ROLE_",
        ["Dispatches"] = "DISPATCH_",
        ["Operation"] = "OP_",
    };

    // The C compilers check what the assembly says of each struct, enum and function.
    public static void TheAssemblyAgreesWithTheHeaders(Rig rig)
    {
        string[] claims =
        [
            .. Library.GetTypes().Where(type => type.Name.StartsWith("gf_", StringComparison.Ordinal)).SelectMany(ClaimsOfStruct),
            .. Library.GetTypes().Where(type => type.IsEnum && type.Name != "Hook").SelectMany(ClaimsOfEnum),
            .. Library.GetType("GameFlow.Native.Api").GetMethods().Where(IsImported).Select(ClaimOfFunction),
        ];
        True(claims.Length > 400);
        File.WriteAllLines(rig.PathOf("claims.c"),
        [
            "#include <gameflow_host.h>",
            "enum { GF_ERR_OK = GF_OK, GF_ERR_REFUSED = GF_REFUSED, GF_DISPATCH_NONE = 0 };",
            "enum { GF_WHOLE = GF_INT, GF_REAL = GF_FLOAT, GF_TEXT = GF_STRING };",
            .. claims.Select(claim => $"_Static_assert({claim}, \"{claim}\");"),
        ]);
        foreach (string compiler in new[] { "cc", "x86_64-w64-mingw32-gcc" })
            Rig.Run(compiler, "-std=gnu11", "-fsyntax-only", "-Werror", "-Iclient/include", rig.PathOf("claims.c"));
        Marshal.PrelinkAll(Library.GetType("GameFlow.Native.Api"));
    }

    public static void CallbacksSuitAheadOfTimeBuilds()
    {
        FieldInfo rooted = Library.GetType("GameFlow.Native.Callbacks").GetField("Rooted", Statics);
        var callbacks = (List<Delegate>)rooted.GetValue(null);
        Equal(rooted.DeclaringType.GetFields().Length, callbacks.Count);
        foreach (Delegate callback in callbacks)
        {
            CustomAttributeData mark = callback.Method.CustomAttributes.Single(a => a.AttributeType.Name == "MonoPInvokeCallbackAttribute");
            Equal((true, callback.GetType()), (callback.Method.IsStatic, (Type)mark.ConstructorArguments[0].Value));
        }
    }

    public static void BothPackagesHaveEachPlatformAndTheNotices(Rig rig)
    {
        using (ZipArchive nuget = ZipFile.OpenRead($"{Rig.Build}/GameFlow.Client.{FlowClient.Version}.nupkg"))
        {
            string names = string.Join(" ", nuget.Entries.Select(entry => entry.FullName));
            Has(" runtimes/win-x64/native/gameflow-host.dll", names);
            Has(" lib/netstandard2.1/GameFlow.Client.xml", names);
            Has(" licenses/libuv1.txt", names);
        }

        Rig.Run("tar", "-xzf", $"{Rig.Build}/gameflow-{FlowClient.Version}-unity.tgz", "-C", rig.PathOf(""));
        string[] assets = Directory.GetFileSystemEntries(rig.PathOf("package"), "*", SearchOption.AllDirectories)
            .Where(path => Path.GetExtension(path) != ".meta").ToArray();
        var guids = assets.Select(asset => Regex.Match(File.ReadAllText(asset + ".meta"), "guid: [0-9a-f]{32}\n").Value);
        Equal(assets.Length, guids.Where(guid => guid.Length > 0).Distinct().Count());
        True(assets.Contains(rig.PathOf("package/licenses/libuv1.txt")));
        string Enabled(string file) => string.Join(", ",
            Regex.Matches(File.ReadAllText(rig.PathOf($"package/Runtime/{file}.meta")), @"(\w+):? *\n *second:\s*enabled: 1|OS: (\w+)")
                .Select(match => match.Groups[1].Value + match.Groups[2].Value));
        Equal("Editor, Windows, Win64", Enabled("win-x64/gameflow-host.dll"));
        Equal("Editor, Linux, Linux64", Enabled("linux-x64/libgameflow-host.so"));
        Equal("Any", Enabled("GameFlow.Client.dll"));
    }

    private static bool IsImported(MethodInfo method) => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl);

    private static int SizeOf(Type type)
    {
        if (type == typeof(void)) return 1; // as gcc has it
        return Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);
    }

    private static IEnumerable<string> ClaimsOfStruct(Type type)
    {
        yield return $"sizeof({type.Name}) == {Marshal.SizeOf(type)}";
        foreach (FieldInfo field in type.GetFields())
        {
            yield return $"offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)}";
            yield return $"sizeof((({type.Name} *)0)->{field.Name}) == {SizeOf(field.FieldType)}";
        }
    }

    private static IEnumerable<string> ClaimsOfEnum(Type type) => Enum.GetNames(type).Select(name =>
        $"GF_{Prefixes[type.Name]}{Regex.Replace(name, "(?<=[a-z])(?=[A-Z])", "_").ToUpperInvariant()} == {(int)Enum.Parse(type, name)}");

    // The number of its arguments, and the size of its result.
    private static string ClaimOfFunction(MethodInfo method) =>
        $"sizeof({method.Name}({string.Join(", ", method.GetParameters().Select(_ => "0"))})) == {SizeOf(method.ReturnType)}";
}
