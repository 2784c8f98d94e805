"""Writes the table of phrase.c: python3 case_folds.py > case_folds.inc"""
import sys
import unicodedata


def fold(point: int) -> int:
    """Simple case folding: the full one, or else the small letter, if that is one character."""
    for folded in (chr(point).casefold(), chr(point).lower()):
        if len(folded) == 1:
            return ord(folded)
    return point


def runs() -> list[tuple[int, int, int, int]]:
    found: list[tuple[int, int, int, int]] = []
    for point in range(0x80, sys.maxunicode + 1):
        shift = fold(point) - point
        if not shift:
            continue
        if found:
            first, last, stride, known = found[-1]
            gap = point - last
            if known == shift and (gap == stride or (first == last and gap == 2)):
                found[-1] = (first, point, gap, shift)
                continue
        found.append((point, point, 1, shift))
    return found


def main() -> None:
    print(f"/* Written by case_folds.py from Unicode {unicodedata.unidata_version}. */")
    rows = [f"{{0x{first:04x}, 0x{last:04x}, {stride}, {shift}}}," for first, last, stride, shift in runs()]
    for start in range(0, len(rows), 3):
        print(" ".join(rows[start:start + 3]))


main()
