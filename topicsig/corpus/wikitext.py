"""MediaWiki's markup to the prose that a reader sees, in one pass whatever its nesting."""

import re
from collections.abc import Callable
from operator import itemgetter

from topicsig.corpus.wiki_templates import template_text

_MAX_DEPTH = 100  # MediaWiki's own limit for templates
_BRACKETS = re.compile(r"(\{\{|\}\}|\[\[|\]\]|-\{(?!\{[^{])|\}-|\|)")
_CLOSES = {"}}": "{{", "]]": "[[", "}-": "-{"}
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]{}|:]*+\|)?([^\[\]{}|:]*+)\]\]")
_LABEL = itemgetter(1)  # as a replacement, several times as fast as r"\1"
_SIDE_LINK = re.compile(
    r"\s*(?:file|image|category|cat|文件|档案|檔案|图像|圖像|图片|圖片|分类|分類|simple"
    r"|(?-i:(?!mw:|wp:|voy:|doi:|rfc:|sep:)[a-z]{2,3}(?:-[a-z]+){0,2}))\s*:",  # the same page in another language
    re.IGNORECASE,
)
_VARIANT = re.compile(r"(?:^|;)\s*(?:[^;:=]*=>\s*)?(zh(?:-[a-z]{2,4})?)\s*:", re.IGNORECASE)
_ADDRESS = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_NOWIKI = re.compile(r"<nowiki>([^<]*+(?:<(?!/?nowiki)[^<]*+)*+)</nowiki>")
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}|'<>_*#="}
_TAG = re.compile(r"</?([A-Za-z]\w{0,15})(?:\s[^<>]{0,2000})?/?>")
_BREAKS = {"br", "p", "li", "div", "dd", "dt", "blockquote", "hr"}
_TABLE_EDGE = re.compile(r"\n[ \t:]*(?:(\{\|)|\|\}(?!\}))")
_LINE_MARKS = re.compile(r"\n(?:[*#:;]+|-{4,}|=([^\n]*+)(?<=[= ]))")
_EMPHASIS = re.compile("''+")
_SWITCH = re.compile("__(?:[A-Z_]{3,30}|[无無强強制显顯示目录錄段落编編辑輯不转轉换換标標题題内內容]{2,8})__")
_EMPTY_BRACKETS = re.compile(r"（(?:[，；、,; ]|\w{1,6}[语語文名]：)*）")


def enclosed(names: str) -> Callable[[str], str]:
    """A function that removes these elements with all that is in them. One that is never closed stays."""
    opening = re.compile(rf"<({names})(?:\s[^<>]{{0,2000}}?)?(/?)>", re.IGNORECASE)
    closing = {name: re.compile(rf"</{name}\s*>", re.IGNORECASE) for name in names.split("|")}

    def remove(text: str) -> str:
        kept, done, unclosed = [], 0, set()
        position = 0
        while found := opening.search(text, position):
            position, name = found.end(), found[1].casefold()
            if name in unclosed or name not in closing:
                continue
            if end := found if found[2] else closing[name].search(text, position):
                kept.append(text[done : found.start()])
                done = position = end.end()
            else:
                unclosed.add(name)
        return "".join([*kept, text[done:]])

    return remove


_without_unseen = enclosed(
    "ref|references|gallery|math|chem|ce|syntaxhighlight|source|timeline|score|graph|imagemap|mapframe|hiero"
    "|templatedata|includeonly|table|rt|rp"
)


def without_comments(text: str) -> str:
    first, *others = text.split("<!--")
    return first + "".join(piece.partition("-->")[2] if "-->" in piece else piece for piece in others)


def _without_tables(text: str) -> str:
    kept, depth, done = [], 0, 0
    for found in _TABLE_EDGE.finditer(text):
        if not depth:
            kept.append(text[done : found.start()])
            done = found.start()
        if not (depth := max(depth + (1 if found[1] else -1), 0)):
            done = found.end()
    # A template may close a table, so of one that stays open only the rows go.
    return "".join(kept) + (re.sub(r"\n[ \t:]*[{|!].*", "", text[done:]) if depth else text[done:])


def _link(parts: list[str]) -> str:
    if _SIDE_LINK.match(parts[0]):
        return ""
    return "|".join(parts[1:]) or parts[0].lstrip(" :")


def _variant(parts: list[str]) -> str:
    """Chinese Wikipedia writes `-{zh-cn:软件;zh-tw:軟體}-`. Keep the mainland form, or else the first."""
    if len(parts) > 1 and {"H", "T", "-"} & set(parts[0].strip().split(";")):  # a rule, which shows nothing here
        return ""
    plain, *rules = _VARIANT.split(parts[-1])
    forms = {name.lower(): form.strip().rstrip(";") for name, form in zip(rules[::2], rules[1::2], strict=True)}
    return forms.get("zh-cn") or forms.get("zh-hans") or next(iter(forms.values()), plain)


_SHOWN = {"{{": template_text, "[[": _link, "-{": _variant}


def _without_brackets(text: str) -> str:
    """Each pair of brackets is replaced by what it shows, from the inside out."""
    pieces = _BRACKETS.split(_PLAIN_LINK.sub(_LABEL, text))
    stack: list[tuple[str, list[str], list[str]]] = []  # for each open bracket: itself, and its parent's state
    parts: list[str] = []  # within the innermost bracket, those that a bar has ended
    current, opened = pieces[:1], dict.fromkeys(_SHOWN, 0)
    for mark, following in zip(pieces[1::2], pieces[2::2], strict=True):
        if mark == "|":
            if stack:
                parts.append("".join(current))
                current = []
            else:
                current.append(mark)
        elif mark in opened:
            if len(stack) < _MAX_DEPTH:
                stack.append((mark, parts, current))
                opened[mark] += 1
                parts, current = [], []
        elif opened[wanted := _CLOSES[mark]]:
            while mark != wanted:  # a bracket that was left open inside it shows as text
                own = [*parts, "".join(current)]
                mark, parts, current = stack.pop()
                opened[mark] -= 1
                current.append(_SHOWN[mark](own) if mark == wanted else " ".join(own))
        current.append(following)
    left_open = (text for _, own_parts, own in stack for text in (*own_parts, "".join(own)))
    return " ".join([*left_open, *parts, "".join(current)])


def inline_prose(text: str) -> str:
    """For text that has had most of its markup removed by another program."""
    text = _without_brackets(text)
    text = _SWITCH.sub("", text) if "__" in text else text
    return _EMPTY_BRACKETS.sub("", _EMPHASIS.sub("", text))


def prose(markup: str) -> str:
    """Of a whole page, with a blank line after each line."""
    text = "\n" + without_comments(markup)
    if "<nowiki>" in text:
        text = _NOWIKI.sub(lambda found: found[1].translate(_ESCAPES), text)
    text = _without_unseen(text)
    text = _ADDRESS.sub(_LABEL, _without_tables(text) if "{|" in text else text)
    text = _TAG.sub(lambda found: "\n" * (found[1].lower() in _BREAKS), text)
    return _LINE_MARKS.sub(lambda found: "\n" + (found[1] or "").strip("= "), inline_prose(text)).replace("\n", "\n\n")
