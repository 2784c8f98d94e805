using System.Text;

namespace GameFlow.Native;

/// <summary>Texts to and from C.</summary>
internal static unsafe class Utf8
{
    private const int ScratchSize = 4096;
    private const int MostShared = 4096;

    private static readonly UTF8Encoding Strict = new(false, throwOnInvalidBytes: true);

    [ThreadStatic] private static byte[]? scratch;
    [ThreadStatic] private static Dictionary<long, (byte[] Bytes, string Text)>? shared;

    /// <summary>The text and a NUL, in a buffer that this thread's next call may use again.</summary>
    public static byte[] Encode(string text, out int length)
    {
        if (text == null) throw new ArgumentNullException(nameof(text), "GameFlow needs a text here.");
        int nul = text.IndexOf('\0');
        if (nul >= 0) throw new ArgumentException($"GameFlow takes no text with a NUL. This has one at index {nul}.");
        bool fits = text.Length < ScratchSize / 3;
        byte[] bytes = fits ? scratch ??= new byte[ScratchSize] : new byte[Strict.GetByteCount(text) + 1];
        length = Strict.GetBytes(text, 0, text.Length, bytes, 0);
        bytes[length] = 0;
        return bytes;
    }

    public static byte[] Encode(string text) => Encode(text, out _);

    public static string Decode(IntPtr text) => Decode((byte*)text);

    public static string Decode(byte* text) => text == null ? "" : Encoding.UTF8.GetString(BytesOf(text));

    /// <summary>Like Decode, but gives the same string for the same bytes, so that reading again makes no garbage.</summary>
    public static string Share(IntPtr text)
    {
        if (text == IntPtr.Zero) return "";
        ReadOnlySpan<byte> bytes = BytesOf((byte*)text);
        long hash = 0;
        // By pointer, as Debian's Mono lacks the span's indexer that netstandard2.1 names.
        for (byte* next = (byte*)text; *next != 0; next++) hash = unchecked((hash * 257) + *next);
        var known = shared ??= [];
        if (known.TryGetValue(hash, out var entry) && bytes.SequenceEqual(entry.Bytes)) return entry.Text;
        if (known.Count == MostShared) known.Clear();
        string decoded = Encoding.UTF8.GetString(bytes);
        known[hash] = (bytes.ToArray(), decoded);
        return decoded;
    }

    private static ReadOnlySpan<byte> BytesOf(byte* text)
    {
        int length = 0;
        while (text[length] != 0) length++;
        return new ReadOnlySpan<byte>(text, length);
    }
}
