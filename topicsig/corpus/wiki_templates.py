"""The templates of Chinese Wikipedia that show their arguments as prose. All others show none."""

import re
from collections.abc import Callable

Arguments = list[str]


def _first_of(*numbers: int) -> Callable[[Arguments], str]:
    """The first of these arguments that is given. They count from 1, and -1 is the last."""
    return lambda given: next((given[n - (n > 0)] for n in numbers if abs(n) <= len(given) and given[n - (n > 0)]), "")


def _lifetime(given: Arguments) -> str:
    return "".join(given[:2]) + "－" + "".join(given[2:4])


def _measure(given: Arguments) -> str:
    is_range = len(given) > 3 and given[1] in ("-", "–", "to", "and", "至")
    return f"{given[0]}－{given[2]} {given[3]}" if is_range else " ".join(given[:2])


_KINDS: dict[str, Callable[[Arguments], str]] = {
    r"link-[a-z-]+|[a-z]{2,3}-link|l[dejk]|ilh|internal link helper(?:/.*)?|link-wikidata|link-wd": _first_of(3, 1),
    r"tsl|translink": _first_of(4, 3, 2),
    r"illm?|interlanguage link(?: multi)?": _first_of(1),
    r"langx?|rtl-lang|script|langwithname|transl|color|colour|font ?color|fontcolor|resize|font": _first_of(-1),
    r"lang-[a-z-]+|nowrap|nobr|nobreak|nobold|noitalic|smaller|small|big|larger|large|sup|sub|em|strong|u|center"
    r"|[cr]?quote|blockquote|引用|引文|ruby(?:-.+)?|僻字|nihongo|jpn?|korean|专|專|书|書|du|專名|書名|abbr|tooltip|ipa"
    r"|flag|flagcountry|val|math|mvar|fact|citation needed|cn|来源请求|來源請求|en|ja|ko|fr|de|ru": _first_of(1),
    r"bd": _lifetime,
    r"convert|cvt": _measure,
}
_NAME = re.compile("|".join(f"({names})" for names in _KINDS))
_SHOW = list(_KINDS.values())
_SIGNS = {"!": "&#124;", "=": "=", "·": "·", "ndash": "–", "mdash": "—", "nbsp": " ", "spaces": " ", "'": "&#39;"}
_NAMED = re.compile(r"\s*([\w -]{1,30}?)\s*=(.*)", re.DOTALL)


def template_text(parts: list[str]) -> str:
    """`parts` has its name and then its arguments."""
    name = parts[0][:100].strip().lower().replace("_", " ")
    if len(parts) == 1:
        return _SIGNS.get(name) or (name.partition(":")[2] if name.startswith("formatnum:") else "")
    if not (kind := _NAME.fullmatch(name)):
        return ""
    numbered, count = dict[int, str](), 0
    for part in parts[1:]:
        if not (named := _NAMED.match(part)):
            numbered[count := count + 1] = part.strip()
        elif named[1] in ("text", "quote", *"1234"):
            numbered[int(named[1]) if named[1].isdigit() else 1] = named[2].strip()
    given = [numbered.get(number, "") for number in range(1, max(numbered, default=0) + 1)]
    return _SHOW[(kind.lastindex or 1) - 1](given)
