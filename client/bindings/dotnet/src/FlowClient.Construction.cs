using System.Diagnostics.CodeAnalysis;
using GameFlow.Native;

namespace GameFlow;

// Worlds, plans and actors.
public sealed unsafe partial class FlowClient
{
    /// <summary>Opens a world, or opens it afresh, with the overrides of a level. It ends with the client.</summary>
    public void OpenWorld(string world, string? level = null)
    {
        using var arena = new Arena();
        Check(Api.gf_world_open(Handle, arena.Text(world), arena.TextOrNull(level)));
    }

    /// <summary>Makes a world use another asset for a type. A null asset clears the override.</summary>
    public void OverrideAsset(string world, string type, string? asset)
    {
        using var arena = new Arena();
        Check(Api.gf_world_override(Handle, arena.Text(world), arena.Text(type), arena.TextOrNull(asset)));
    }

    /// <summary>Ends a world.</summary>
    public void CloseWorld(string world)
    {
        using var arena = new Arena();
        Check(Api.gf_world_close(Handle, arena.Text(world)));
    }

    /// <summary>Asks how to build a type, such as "Pawn" or a studio's own. It waits for the answer.</summary>
    public Plan FetchPlan(string type, PlanOptions? options = null)
    {
        using var arena = new Arena();
        gf_construct_options given = options?.ToNative(arena) ?? default;
        IntPtr plan;
        Check(Api.gf_plan_fetch_sized(Handle, arena.Text(type), &given, sizeof(gf_construct_options), &plan));
        return new Plan(plan);
    }

    /// <summary><see cref="FetchPlan"/> without waiting. The task completes in <see cref="Poll"/>.</summary>
    public Task<Plan> FetchPlanAsync(string type, PlanOptions? options = null) =>
        Ask(plan => new Plan(Api.gf_value_copy(plan)), (arena, user) =>
        {
            gf_construct_options given = options?.ToNative(arena) ?? default;
            return Api.gf_plan_fetch_async_sized(
                Handle, arena.Text(type), &given, sizeof(gf_construct_options), Callbacks.Reply, user);
        });

    /// <summary>Whether the rules or the plan's world have changed since it was fetched. Null is stale. A local read.</summary>
    public bool IsStale([NotNullWhen(false)] Plan? plan) =>
        plan == null || Api.gf_plan_is_stale(Handle, plan.Handle) != 0;

    /// <summary>Builds one actor. It is local, and works while the daemon is away.</summary>
    /// <param name="plan">From <see cref="FetchPlan"/>, stale or not.</param>
    /// <param name="inject">Gets each component's class and name, in order. If it throws, nothing stays wired.</param>
    /// <param name="onEvent">Gets the changes that the asset's <c>listen_</c> flags ask for.</param>
    /// <returns>The wiring of <paramref name="onEvent"/>. Dispose of it with the actor.</returns>
    public IDisposable Construct(Plan plan, Action<string, string>? inject, Action<FlowEvent>? onEvent = null)
    {
        if (plan == null) throw new ArgumentNullException(nameof(plan));
        var wiring = new Subscription(this) { OnInject = inject, OnChange = onEvent };
        var options = new gf_construct_options { inject = Callbacks.Inject, actor = wiring.User };
        if (onEvent != null) options.on_event = Callbacks.Change;
        try
        {
            int mark = Faults.Mark;
            IntPtr made;
            FlowResult result = Api.gf_construct_from_sized(Handle, plan.Handle, &options, sizeof(gf_construct_options), &made);
            wiring.Pointer = made;
            wiring.OnInject = null;
            Faults.Rethrow(mark);
            Check(result);
        }
        catch
        {
            wiring.Dispose();
            throw;
        }
        // The client need not keep an actor that listens to nothing.
        if (wiring.Pointer == IntPtr.Zero) wiring.Dispose();
        return wiring;
    }
}
