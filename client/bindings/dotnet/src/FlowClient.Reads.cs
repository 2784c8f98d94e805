using GameFlow.Native;

namespace GameFlow;

// Reads of the local mirror. Only Data, and the first sight of a text, make garbage.
public sealed unsafe partial class FlowClient
{
    /// <summary>The latest event that the reads show.</summary>
    public long Seq => Api.gf_seq(Handle);

    /// <summary>The current run.</summary>
    public long Run => Api.gf_run(Handle);

    /// <summary>The channel's state as a full tag, or "". It equals the constant from <c>gameflow codegen</c>.</summary>
    public string Current(Channel channel) => Text(Api.gf_current(Handle, channel));

    /// <summary>The state before the current one, as a full tag, or "".</summary>
    public string Previous(Channel channel) => Text(Api.gf_previous(Handle, channel));

    /// <summary>Whether the channel is in exactly this state.</summary>
    public bool IsCurrent(Channel channel, string tag)
    {
        fixed (byte* text = Utf8.Encode(tag)) return Api.gf_is_current(Handle, channel, text) != 0;
    }

    /// <summary>Whether the channel is in this state or below it, as "InGame.Paused" is under "InGame".</summary>
    public bool IsUnder(Channel channel, string branch)
    {
        fixed (byte* text = Utf8.Encode(branch)) return Api.gf_is_under(Handle, channel, text) != 0;
    }

    /// <summary>The part of a full tag after the channel's root.</summary>
    public string ShortTag(Channel channel, string tag)
    {
        fixed (byte* text = Utf8.Encode(tag)) return Text(Api.gf_short_tag(Handle, channel, text));
    }

    /// <summary>How many states <see cref="Back(Channel, ChangeOptions)"/> can return to.</summary>
    public int StackDepth(Channel channel) => (int)Api.gf_stack_depth(Handle, channel);

    /// <summary>One of those, oldest first, as a full tag; "" past the depth.</summary>
    public string StackAt(Channel channel, int index) => Text(Api.gf_stack_at(Handle, channel, index));

    /// <summary>The time in the current state, which is what its timeout counts.</summary>
    public TimeSpan Elapsed(Channel channel) => TimeSpan.FromTicks(Api.gf_elapsed_us(Handle, channel) * 10);

    /// <summary>Whether that time stands still, as the channel's <c>hold_while</c> holds.</summary>
    public bool IsHeld(Channel channel) => Api.gf_is_held(Handle, channel) != 0;

    /// <summary>Whether the current state's data has this key.</summary>
    public bool HasData(Channel channel, string key)
    {
        fixed (byte* text = Utf8.Encode(key)) return Api.gf_data_find(Handle, channel, text, null) != 0;
    }

    /// <summary>A text of the current state's data, or "".</summary>
    public string DataString(Channel channel, string key)
    {
        fixed (byte* text = Utf8.Encode(key)) return Text(Api.gf_data_string(Handle, channel, text));
    }

    /// <summary>A whole number of the current state's data, or 0.</summary>
    public long DataLong(Channel channel, string key)
    {
        fixed (byte* text = Utf8.Encode(key)) return Api.gf_data_int(Handle, channel, text);
    }

    /// <summary>A number of the current state's data, whole or not, or 0.</summary>
    public double DataDouble(Channel channel, string key)
    {
        fixed (byte* text = Utf8.Encode(key)) return Api.gf_data_float(Handle, channel, text);
    }

    /// <summary>A flag of the current state's data, or false.</summary>
    public bool DataBool(Channel channel, string key)
    {
        fixed (byte* text = Utf8.Encode(key)) return Api.gf_data_bool(Handle, channel, text) != 0;
    }

    /// <summary>A copy of all the current state's data, as a map. Unlike the other reads, it allocates.</summary>
    public FlowValue Data(Channel channel)
    {
        var entries = new Dictionary<string, FlowValue>();
        gf_datum datum;
        for (int i = 0; Api.gf_data_at(Handle, channel, i, &datum) != 0; i++)
            entries[Text(datum.key)] = FlowValue.Read(datum);
        return FlowValue.Map(entries);
    }
}
