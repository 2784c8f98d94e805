using System.Runtime.InteropServices;

namespace GameFlow.Native;

/// <summary>A C object that calls back, with the managed objects that its callbacks are for.</summary>
/// <remarks>
/// C gets weak references, and only this handle has strong ones. So a client that is forgotten can be collected
/// although its handlers refer to it, and no handler runs on the finalizer's thread.
/// </remarks>
internal abstract class CallingHandle() : SafeHandle(IntPtr.Zero, ownsHandle: true)
{
    private readonly Dictionary<IntPtr, object> kept = [];

    // There is something to release even if C made nothing, and C's functions take NULL.
    public override bool IsInvalid => false;

    public IEnumerable<object> Kept => kept.Values;

    public static T? Find<T>(IntPtr user) where T : class => (T?)GCHandle.FromIntPtr(user).Target;

    public void Adopt(IntPtr pointer) => SetHandle(pointer);

    /// <summary>Gives the <c>user</c> pointer by which a callback finds the target.</summary>
    public IntPtr Keep(object target)
    {
        IntPtr user = GCHandle.ToIntPtr(GCHandle.Alloc(target, GCHandleType.Weak));
        kept.Add(user, target);
        return user;
    }

    public void Drop(IntPtr user)
    {
        if (kept.Remove(user)) GCHandle.FromIntPtr(user).Free();
    }

    protected abstract void Free();

    protected override bool ReleaseHandle()
    {
        Free();
        foreach (IntPtr user in kept.Keys) GCHandle.FromIntPtr(user).Free();
        kept.Clear();
        return true;
    }
}

internal sealed class ClientHandle : CallingHandle
{
    /// <summary>Stops the callbacks at once. The gf_poll that is running them frees the client.</summary>
    public void CloseInCallback()
    {
        Api.gf_close(handle);
        SetHandle(IntPtr.Zero);
    }

    protected override void Free() => Api.gf_close(handle);
}

internal sealed class MachineHandle : CallingHandle
{
    /// <summary>For the names of states, which the machine borrows.</summary>
    public Arena Memory { get; } = new();

    protected override void Free()
    {
        Api.gf_machine_free(handle);
        Memory.Dispose();
    }
}

internal sealed class ValueHandle : SafeHandle
{
    public ValueHandle(IntPtr owned) : base(IntPtr.Zero, ownsHandle: true) => SetHandle(owned);

    public override bool IsInvalid => handle == IntPtr.Zero;

    protected override bool ReleaseHandle()
    {
        Api.gf_value_free(handle);
        return true;
    }
}
