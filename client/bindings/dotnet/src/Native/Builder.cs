using System.Collections;
using System.Globalization;

namespace GameFlow.Native;

/// <summary>The arguments of a method of the protocol, as a gf_builder.</summary>
internal sealed unsafe class Builder : IDisposable
{
    // More than C takes, which then says so. It only ends a list that holds itself.
    private const int DeepestNesting = 64;

    public IntPtr Pointer { get; } = Api.gf_builder_new();

    public void AddAll(object?[] arguments)
    {
        if (arguments == null) throw new ArgumentNullException(nameof(arguments));
        if (Pointer == IntPtr.Zero) throw new FlowException(FlowResult.Memory, "Out of memory.");
        foreach (object? argument in arguments) Add(argument, 0);
    }

    public void Dispose() => Api.gf_builder_free(Pointer);

    private void Add(object? value, int depth)
    {
        if (depth > DeepestNesting) throw new ArgumentException("The arguments nest too deeply, or hold themselves.");
        switch (value)
        {
            case null:
                Api.gf_build_nil(Pointer);
                break;
            case FlowValue tree:
                Add(tree.Content, depth);
                break;
            case bool flag:
                Api.gf_build_bool(Pointer, Api.Flag(flag));
                break;
            case sbyte or byte or short or ushort or int or uint or long:
                Api.gf_build_int(Pointer, Convert.ToInt64(value, CultureInfo.InvariantCulture));
                break;
            case float or double:
                Api.gf_build_float(Pointer, Convert.ToDouble(value, CultureInfo.InvariantCulture));
                break;
            case string or Channel:
                fixed (byte* text = Utf8.Encode(value.ToString())) Api.gf_build_string(Pointer, text);
                break;
            case IDictionary map:
                Api.gf_build_map(Pointer);
                foreach (DictionaryEntry entry in map)
                {
                    Add(entry.Key, depth + 1);
                    Add(entry.Value, depth + 1);
                }
                Api.gf_build_end(Pointer);
                break;
            case IEnumerable list:
                Api.gf_build_list(Pointer);
                foreach (object? item in list) Add(item, depth + 1);
                Api.gf_build_end(Pointer);
                break;
            default:
                throw new ArgumentException(
                    $"A {value.GetType()} cannot be sent. Use a bool, long, double, string, list or dictionary.");
        }
    }
}
