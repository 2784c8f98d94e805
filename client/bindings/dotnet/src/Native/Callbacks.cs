using System.Runtime.InteropServices;

namespace GameFlow.Native;

/// <summary>Makes an ahead-of-time compiler write an entry for C to call. IL2CPP knows it by its name alone.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
{
    public Type Type { get; } = type;
}

/// <summary>Every function that C calls. Each is static, finds its target by <c>user</c>, and lets nothing escape.</summary>
internal static unsafe class Callbacks
{
    private delegate void PlainFn(IntPtr user);
    private delegate void FlagFn(byte flag, IntPtr user);
    private delegate void NumberFn(long number, IntPtr user);
    private delegate void PointerFn(IntPtr pointer, IntPtr user);
    private delegate void LogFn(LogLevel level, IntPtr message, IntPtr user);
    private delegate void ReplyFn(FlowResult error, IntPtr result, IntPtr message, IntPtr user);
    private delegate void InjectFn(IntPtr className, IntPtr name, IntPtr user);
    private delegate void UpdateFn(IntPtr machine, float dt, IntPtr user);
    private delegate byte InputFn(IntPtr machine, IntPtr input, IntPtr user);

    // The delegates must outlive their pointers.
    private static readonly List<Delegate> Rooted = [];

    public static readonly IntPtr Connection = Root<FlagFn>(OnConnection);
    public static readonly IntPtr Warning = Root<PointerFn>(OnWarning);
    public static readonly IntPtr Log = Root<LogFn>(OnLog);
    public static readonly IntPtr Change = Root<PointerFn>(OnChange);
    public static readonly IntPtr Gap = Root<PlainFn>(OnGap);
    public static readonly IntPtr Config = Root<NumberFn>(OnConfig);
    public static readonly IntPtr Note = Root<PointerFn>(OnNote);
    public static readonly IntPtr Inject = Root<InjectFn>(OnInject);
    public static readonly IntPtr Outcome = Root<PointerFn>(OnOutcome);
    public static readonly IntPtr Reply = Root<ReplyFn>(OnReply);
    public static readonly IntPtr MachineOutcome = Root<PointerFn>(OnMachineOutcome);
    public static readonly IntPtr Enter = Root<PointerFn>(OnEnter);
    public static readonly IntPtr Exit = Root<PointerFn>(OnExit);
    public static readonly IntPtr Update = Root<UpdateFn>(OnUpdate);
    public static readonly IntPtr FixedUpdate = Root<UpdateFn>(OnFixedUpdate);
    public static readonly IntPtr AfterUpdate = Root<UpdateFn>(OnAfterUpdate);
    public static readonly IntPtr AfterFixedUpdate = Root<UpdateFn>(OnAfterFixedUpdate);
    public static readonly IntPtr Input = Root<InputFn>(OnInput);
    public static readonly IntPtr UnhandledInput = Root<InputFn>(OnUnhandledInput);
    public static readonly IntPtr UnhandledKeyInput = Root<InputFn>(OnUnhandledKeyInput);

    private static IntPtr Root<T>(T callback) where T : Delegate
    {
        Rooted.Add(callback);
        return Marshal.GetFunctionPointerForDelegate(callback);
    }

    [MonoPInvokeCallback(typeof(FlagFn))]
    private static void OnConnection(byte connected, IntPtr user)
    {
        try { CallingHandle.Find<FlowClient>(user)?.HearConnection(connected != 0); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(PointerFn))]
    private static void OnWarning(IntPtr message, IntPtr user)
    {
        try { CallingHandle.Find<FlowClient>(user)?.Notices.Add(null, Utf8.Decode(message)); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(LogFn))]
    private static void OnLog(LogLevel level, IntPtr message, IntPtr user)
    {
        try { CallingHandle.Find<FlowClient>(user)?.Notices.Add(level, Utf8.Decode(message)); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(PointerFn))]
    private static void OnChange(IntPtr change, IntPtr user)
    {
        try { CallingHandle.Find<Subscription>(user)?.HearChange((gf_event*)change); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(PlainFn))]
    private static void OnGap(IntPtr user)
    {
        try { CallingHandle.Find<Subscription>(user)?.OnGap?.Invoke(); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(NumberFn))]
    private static void OnConfig(long revision, IntPtr user)
    {
        try { CallingHandle.Find<Subscription>(user)?.OnConfig?.Invoke(revision); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(PointerFn))]
    private static void OnNote(IntPtr note, IntPtr user)
    {
        try { CallingHandle.Find<Subscription>(user)?.OnNote?.Invoke(FlowValue.Read(note)); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(InjectFn))]
    private static void OnInject(IntPtr className, IntPtr name, IntPtr user)
    {
        try { CallingHandle.Find<Subscription>(user)?.HearInject(Utf8.Share(className), Utf8.Share(name)); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(PointerFn))]
    private static void OnOutcome(IntPtr outcome, IntPtr user)
    {
        try { CallingHandle.Find<Request>(user)?.Finish(FlowResult.Ok, outcome, IntPtr.Zero); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(ReplyFn))]
    private static void OnReply(FlowResult error, IntPtr result, IntPtr message, IntPtr user)
    {
        try { CallingHandle.Find<Request>(user)?.Finish(error, result, message); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(PointerFn))]
    private static void OnMachineOutcome(IntPtr outcome, IntPtr user)
    {
        try { CallingHandle.Find<StateMachine>(user)?.HearOutcome((gf_outcome*)outcome); }
        catch (Exception fault) { Faults.Hold(fault); }
    }

    [MonoPInvokeCallback(typeof(PointerFn))]
    private static void OnEnter(IntPtr machine, IntPtr user) =>
        RunHook(Hook.Enter, machine, 0, user);

    [MonoPInvokeCallback(typeof(PointerFn))]
    private static void OnExit(IntPtr machine, IntPtr user) =>
        RunHook(Hook.Exit, machine, 0, user);

    [MonoPInvokeCallback(typeof(UpdateFn))]
    private static void OnUpdate(IntPtr machine, float dt, IntPtr user) =>
        RunHook(Hook.Update, machine, dt, user);

    [MonoPInvokeCallback(typeof(UpdateFn))]
    private static void OnFixedUpdate(IntPtr machine, float dt, IntPtr user) =>
        RunHook(Hook.FixedUpdate, machine, dt, user);

    [MonoPInvokeCallback(typeof(UpdateFn))]
    private static void OnAfterUpdate(IntPtr machine, float dt, IntPtr user) =>
        RunHook(Hook.AfterUpdate, machine, dt, user);

    [MonoPInvokeCallback(typeof(UpdateFn))]
    private static void OnAfterFixedUpdate(IntPtr machine, float dt, IntPtr user) =>
        RunHook(Hook.AfterFixedUpdate, machine, dt, user);

    [MonoPInvokeCallback(typeof(InputFn))]
    private static byte OnInput(IntPtr machine, IntPtr input, IntPtr user) =>
        RunHook(Hook.Input, machine, 0, user);

    [MonoPInvokeCallback(typeof(InputFn))]
    private static byte OnUnhandledInput(IntPtr machine, IntPtr input, IntPtr user) =>
        RunHook(Hook.UnhandledInput, machine, 0, user);

    [MonoPInvokeCallback(typeof(InputFn))]
    private static byte OnUnhandledKeyInput(IntPtr machine, IntPtr input, IntPtr user) =>
        RunHook(Hook.UnhandledKeyInput, machine, 0, user);

    private static byte RunHook(Hook hook, IntPtr machine, float dt, IntPtr user)
    {
        try { return Api.Flag(CallingHandle.Find<StateMachine>(user)?.Run(hook, machine, dt) ?? false); }
        catch (Exception fault) { Faults.Hold(fault); }
        return 0;
    }
}
