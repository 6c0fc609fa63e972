"""Asking for documents by their fields: `genre=news`, `date=2019..2020-06`, `length>=500`."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from topicsig.errors import NotFoundError, UsageError
from topicsig.index import Condition, facets
from topicsig.language.cleaning import visible

_CONDITION = re.compile(r"([^=<>]+)(>=|<=|==?|>|<)(.+)")
_MOST_CONDITIONS = 100
_AFTER = "~"  # follows every character of a number's or a date's code
_UNITS = {"year": 4, "month": 7, "day": 10}  # characters of a date


def _prefixes(name: str, kinds: Collection[str]) -> list[str]:
    """Those of the fields with this name, or else with this as the end of their path."""
    known, wanted = sorted({kind[:-1] for kind in kinds}), facets.prefix(name)
    if found := [p for p in known if p == wanted] or [p for p in known if p.endswith(f" {wanted}")]:
        return found
    have = f"They have: {', '.join(map(str.strip, known[:30]))}." if known else "They have none besides their text."
    raise NotFoundError(f"No document has a field {name.strip()!r}. {have}")


def _codes(text: str) -> dict[str, str]:
    """What a value is, as each kind that has an order."""
    codes = {facets.NUMBER: code} if (code := facets.number(text)) else {}
    if (
        moment := text
        if re.fullmatch(r"[12]\d{3}", text)
        else facets.date(text)
        if text.isdigit() or not code
        else None
    ):
        codes |= dict.fromkeys([facets.DATE, facets.DIGITS_AS_DATE], moment)
    return codes


def _ranges(sign: str, value: str) -> Iterator[tuple[str, str, str]]:
    """Each kind of value that could be meant, and the codes from which and up to which it matches."""
    if sign.startswith("="):
        yield facets.TEXT, value, f"{value}\x01"
        low, dots, high = map(str.strip, value.partition(".."))
        lows, highs = _codes(low), _codes(high if dots else low)
        for kind in lows.keys() | highs.keys():
            if (kind in lows or not low) and (kind in highs or not high):
                yield kind, lows.get(kind, ""), highs.get(kind, "") + _AFTER
    else:
        for kind, code in _codes(value).items():
            bound = code + _AFTER * (sign in (">", "<="))
            yield (kind, bound, _AFTER) if sign[0] == ">" else (kind, "", bound)


def parse(texts: Sequence[str], kinds: Collection[str]) -> list[Condition]:
    """All must hold, but of several `=` for one field, any. `kinds` has the corpora's fields."""
    if len(texts) > _MOST_CONDITIONS:
        raise UsageError(f"--where may be given {_MOST_CONDITIONS} times.")
    conditions: dict[object, list[tuple[str, str]]] = {}
    for text in texts:
        if not (found := _CONDITION.fullmatch(visible(text))):
            raise UsageError(f"--where takes FIELD=VALUE, FIELD=LOW..HIGH or FIELD>=LOW, and not {text!r}.")
        name, sign, value = found[1], found[2], facets.plain(found[3])
        prefixes = _prefixes(name, kinds)
        ranges = [(p + kind, low, high) for p in prefixes for kind, low, high in _ranges(sign, value)]
        ordered = {kind for kind, _, _ in ranges if kind[-1] != facets.TEXT}
        usable = [(kind + low, kind + high) for kind, low, high in ranges if kind in kinds]
        if not usable or (ordered and ".." in value and ordered.isdisjoint(kinds)):
            raise UsageError(
                f"{found[3].strip()!r} cannot be compared with the values of {name.strip()!r}. "
                "A range needs both to be numbers, or dates that start with the year, as 2020-03-05 does."
            )
        conditions.setdefault(prefixes[0] if sign.startswith("=") else text, []).extend(usable)
    return list(conditions.values())


class Split(NamedTuple):
    """Groups of documents by one field: `genre`, or for a date `date:year`, `date:month` or `date:day`."""

    prefix: str
    unit: str

    @classmethod
    def parse(cls, text: str, kinds: Collection[str]) -> Split:
        name, _, unit = text.rpartition(":") if text.rpartition(":")[2] in _UNITS and ":" in text else (text, "", "")
        prefix = _prefixes(name, kinds)[0]
        if unit and not {prefix + facets.DATE, prefix + facets.DIGITS_AS_DATE} & set(kinds):
            raise UsageError(f"The values of {name!r} are not dates that start with the year, as 2020-03-05 does.")
        return cls(prefix, unit)

    @property
    def bounds(self) -> tuple[str, str]:
        return self.prefix, self.prefix + _AFTER

    def group(self, facet: str) -> str | None:
        """The start of the facet that all of its group share, if it is in one."""
        if not facet.startswith(self.prefix):
            return None
        kind, code = facet[len(self.prefix)], facet[len(self.prefix) + 1 :]
        if kind == facets.DATE or (kind == facets.DIGITS_AS_DATE and self.unit):
            return self.prefix + facets.DATE + code[: _UNITS[self.unit or "day"]]
        return None if self.unit or kind == facets.DIGITS_AS_DATE else facet

    def label(self, group: str, value: object) -> str:
        return group[len(self.prefix) + 1 :] if group[len(self.prefix)] == facets.DATE else str(value)
