using GameFlow.Native;

namespace GameFlow;

/// <summary>What shapes an actor's plan.</summary>
public sealed class PlanOptions
{
    /// <summary>The world whose overrides apply.</summary>
    public string? World { get; set; }

    /// <summary>The asset to use, in place of the slot's.</summary>
    public string? Asset { get; set; }

    /// <summary>A profile of capabilities. With neither this nor <see cref="Capabilities"/>, all are present.</summary>
    public string? Profile { get; set; }

    /// <summary>The capabilities that are present.</summary>
    public IEnumerable<string>? Capabilities { get; set; }

    /// <summary>The classes of the components that the actor has already.</summary>
    public IEnumerable<string>? Has { get; set; }

    /// <summary>Where the actor is built.</summary>
    public NetworkRole Role { get; set; }

    internal gf_construct_options ToNative(Arena arena) => new()
    {
        world = arena.TextOrNull(World),
        asset = arena.TextOrNull(Asset),
        profile = arena.TextOrNull(Profile),
        capabilities = arena.TextsOrNull(Capabilities),
        has = arena.TextsOrNull(Has),
        role = Role,
    };
}

/// <summary>How to build an actor. It never changes; <see cref="FlowClient.IsStale"/> tells when to fetch another.</summary>
public sealed class Plan : IDisposable
{
    internal Plan(IntPtr owned)
    {
        if (owned == IntPtr.Zero) throw new FlowException(FlowResult.Memory, "Out of memory.");
        Handle = new ValueHandle(owned);
        Value = FlowValue.Read(owned);
    }

    /// <summary>All of it: {asset, type, origin, class, fields, inject, skipped, missing_required, warnings, ...}.</summary>
    public FlowValue Value { get; }

    /// <summary>The asset's name, or "" if none was found.</summary>
    public string Asset => Value["asset"].AsString();

    /// <summary>The class to spawn, or "".</summary>
    public string ClassName => Value["class"].AsString();

    /// <summary>The built-in and studio fields, as a map.</summary>
    public FlowValue Fields => Value["fields"];

    internal ValueHandle Handle { get; }

    /// <summary>Frees the native copy. The properties can still be read, and its actors live on.</summary>
    public void Dispose() => Handle.Dispose();
}
