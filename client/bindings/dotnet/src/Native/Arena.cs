using System.Runtime.InteropServices;

namespace GameFlow.Native;

/// <summary>Native copies of a call's arguments, which are freed together.</summary>
internal sealed unsafe class Arena : IDisposable
{
    private readonly List<IntPtr> blocks = [];

    public IntPtr Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
    {
        if (items.IsEmpty) return IntPtr.Zero;
        IntPtr block = Marshal.AllocHGlobal(checked(items.Length * sizeof(T)));
        blocks.Add(block);
        items.CopyTo(new Span<T>((void*)block, items.Length));
        return block;
    }

    public IntPtr Text(string text)
    {
        byte[] bytes = Utf8.Encode(text, out int length);
        return Copy<byte>(bytes.AsSpan(0, length + 1));
    }

    public IntPtr TextOrNull(string? text) => text == null ? IntPtr.Zero : Text(text);

    /// <summary>A list that ends with NULL.</summary>
    public IntPtr TextsOrNull(IEnumerable<string>? texts) =>
        texts == null ? IntPtr.Zero : Copy<IntPtr>(texts.Select(Text).Append(IntPtr.Zero).ToArray());

    public IntPtr Files(IReadOnlyDictionary<string, string> files) =>
        Copy<gf_config_file>(files.Select(f => new gf_config_file { name = Text(f.Key), text = Text(f.Value) }).ToArray());

    public IntPtr Data(IDictionary<string, FlowValue> data) => Copy<gf_datum>(data.Select(Datum).ToArray());

    public void Dispose()
    {
        foreach (IntPtr block in blocks) Marshal.FreeHGlobal(block);
        blocks.Clear();
    }

    private gf_datum Datum(KeyValuePair<string, FlowValue> entry)
    {
        FlowValue value = entry.Value ?? FlowValue.Nil;
        return new gf_datum
        {
            key = Text(entry.Key),
            type = value.Kind,
            @string = Text(value.AsString()),
            integer = value.AsLong(),
            real = value.AsDouble(),
            boolean = Api.Flag(value.AsBool()),
        };
    }
}
