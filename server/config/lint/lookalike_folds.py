"""Writes the table of lookalike.c: python3 lookalike_folds.py > lookalike_folds.inc"""
import unicodedata

# Latin, Greek, Cyrillic, the letters of Arabic and Devanagari that decompose, punctuation, kana,
# ligatures and full-width forms. Hangul is computed, and needs no table.
RANGES: list[tuple[int, int]] = [
    (0x00A0, 0x024F), (0x0370, 0x052F), (0x0622, 0x0626), (0x0929, 0x095F), (0x1E00, 0x1EFF),
    (0x2000, 0x2064), (0x2212, 0x2212), (0x3000, 0x30FF), (0xFB00, 0xFB06), (0xFF01, 0xFF9F),
]

# Small letters, and the Latin one that each or its capital is drawn like.
TWINS: dict[str, str] = {
    **dict(zip("авекмнорстухѕіј", "abekmhopctyxsij")),
    **dict(zip("αβεζηικμνορτυχ", "abezhikmnoptyx")),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060", ""),
    "\u0131": "i", "\u2018": "\u2019", "\u3002": ".", "0": "o", "1": "l",
}


def fold(character: str) -> str:
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(TWINS.get(part, part) for part in plain)


def literal(text: str) -> str:
    escaped = (f"\\u{ord(c):04x}" if ord(c) > 0x7F else "\\" * (c in '"\\?') + c for c in text)
    return '"' + "".join(escaped) + '"'


def main() -> None:
    print(f"/* Written by lookalike_folds.py from Unicode {unicodedata.unidata_version}. */")
    line = ""
    for first, last in RANGES:
        for point in range(first, last + 1):
            if fold(chr(point)) == chr(point):
                continue
            row = f"{{0x{point:04x}, {literal(fold(chr(point)))}}}, "
            if len(line) + len(row) > 111:
                print(line.rstrip())
                line = ""
            line += row
    print(line.rstrip())


main()
