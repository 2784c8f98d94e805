using System.Collections.ObjectModel;
using System.Globalization;
using System.Text;
using GameFlow.Native;

namespace GameFlow;

/// <summary>A tree of maps, lists and plain values that never changes. It is a copy, so you may keep it.</summary>
/// <remarks>
/// What is absent is <see cref="Nil"/>, and a value of another kind reads as 0, false or "", so reads can be
/// chained: <c>plan.Fields["layers"][0]["class"].AsString()</c>.
/// </remarks>
public sealed class FlowValue
{
    private static readonly ReadOnlyDictionary<string, FlowValue> NoEntries = new(new Dictionary<string, FlowValue>());

    private FlowValue(ValueKind kind, object? content)
    {
        Kind = kind;
        Content = content;
    }

    /// <summary>No value.</summary>
    public static FlowValue Nil { get; } = new(ValueKind.Nil, null);

    /// <summary>What it holds.</summary>
    public ValueKind Kind { get; }

    /// <summary>A list's items.</summary>
    public IReadOnlyList<FlowValue> Items => Content as IReadOnlyList<FlowValue> ?? Array.Empty<FlowValue>();

    /// <summary>A map's entries.</summary>
    public IReadOnlyDictionary<string, FlowValue> Entries => Content as ReadOnlyDictionary<string, FlowValue> ?? NoEntries;

    internal object? Content { get; }

    /// <summary>A map's value, or <see cref="Nil"/>.</summary>
    public FlowValue this[string key] => Entries.TryGetValue(key, out FlowValue value) ? value : Nil;

    /// <summary>A list's item, or <see cref="Nil"/>.</summary>
    public FlowValue this[int index] => index >= 0 && index < Items.Count ? Items[index] : Nil;

    /// <summary>Makes a value, as for <see cref="StepOptions.Data"/>.</summary>
    public static implicit operator FlowValue(string? text) => text == null ? Nil : new(ValueKind.Text, text);

    /// <inheritdoc cref="op_Implicit(string)"/>
    public static implicit operator FlowValue(long number) => new(ValueKind.Whole, number);

    /// <inheritdoc cref="op_Implicit(string)"/>
    public static implicit operator FlowValue(double number) => new(ValueKind.Real, number);

    /// <inheritdoc cref="op_Implicit(string)"/>
    public static implicit operator FlowValue(bool flag) => new(ValueKind.Bool, flag);

    /// <summary>The text, or "".</summary>
    public string AsString() => Content as string ?? "";

    /// <summary>The whole number, or 0.</summary>
    public long AsLong() => Content is long number ? number : 0;

    /// <summary>The number, whole or not, or 0.</summary>
    public double AsDouble() => Content is double number ? number : AsLong();

    /// <summary>Whether it is true.</summary>
    public bool AsBool() => Content is true;

    /// <summary>For reading in a log. It is not JSON.</summary>
    public override string ToString() => Kind switch
    {
        ValueKind.Nil => "nil",
        ValueKind.List => "[" + string.Join(", ", Items) + "]",
        ValueKind.Map => "{" + string.Join(", ", Entries.Select(entry => $"{entry.Key}: {entry.Value}")) + "}",
        _ => Convert.ToString(Content, CultureInfo.InvariantCulture),
    };

    internal static FlowValue Map(Dictionary<string, FlowValue> entries) =>
        new(ValueKind.Map, new ReadOnlyDictionary<string, FlowValue>(entries));

    internal static FlowValue Read(gf_datum datum) => datum.type switch
    {
        ValueKind.Bool => datum.boolean != 0,
        ValueKind.Whole => datum.integer,
        ValueKind.Real => datum.real,
        ValueKind.Text => Utf8.Decode(datum.@string),
        _ => Nil,
    };

    /// <summary>Copies a gf_value, and frees it.</summary>
    internal static FlowValue Take(IntPtr value)
    {
        using var owned = new ValueHandle(value);
        return Read(value);
    }

    internal static unsafe FlowValue Read(IntPtr value)
    {
        int count = (int)Api.gf_value_count(value);
        switch (Api.gf_value_type_of(value))
        {
            case ValueKind.Bool:
                return Api.gf_value_bool(value) != 0;
            case ValueKind.Whole:
                return Api.gf_value_int(value);
            case ValueKind.Real:
                return Api.gf_value_float(value);
            case ValueKind.Text:
                nint size;
                byte* text = Api.gf_value_text(value, &size);
                return Encoding.UTF8.GetString(text, (int)size);
            case ValueKind.List:
                var items = new FlowValue[count];
                for (int i = 0; i < count; i++) items[i] = Read(Api.gf_value_at(value, i));
                return new FlowValue(ValueKind.List, Array.AsReadOnly(items));
            case ValueKind.Map:
                var entries = new Dictionary<string, FlowValue>(count);
                for (int i = 0; i < count; i++)
                    entries[Utf8.Decode(Api.gf_value_key(value, i))] = Read(Api.gf_value_at(value, i));
                return Map(entries);
            default:
                return Nil;
        }
    }
}
