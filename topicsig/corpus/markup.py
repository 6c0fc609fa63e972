"""Markup that is left inside a document's text: HTML, BBCode, Markdown, subtitle styles and wiki text.

Only known names are taken as markup, since Chinese also writes titles and asides in these brackets.
"""

import re

from topicsig.corpus import wikitext
from topicsig.language.chinese.words import tag

BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd div dl dt figcaption figure footer form h1 h2 h3 h4 h5
    h6 head header hr html li main nav ol p pre section table tbody td tfoot th thead title tr ul""".split()
)
INLINE = frozenset(
    """a abbr audio b bdi big button cite code del em embed font i iframe img input ins kbd label link mark meta nobr
    o:p object param q rb ruby s small source span strike strong sub sup time tt u var video wbr""".split()
)
_ATTRIBUTES = r"""(?:\s+[\w:-]+(?:\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+))?|(?<=["'])[\w:-]+="[^"<]*+"){0,50}+"""
_TAG = re.compile(rf"</?([A-Za-z][A-Za-z\d:]{{0,10}})({_ATTRIBUTES})\s*/?>")
_ESCAPED_TAG = re.compile(r"&(?:amp;)?lt;(/?[A-Za-z](?:[^&<>\n]|&(?:amp;)?(?:quot|amp|#3[49]);){0,500}+)&(?:amp;)?gt;")
_UNSEEN = wikitext.enclosed("script|style|rt|rp")
_BBCODE = re.compile(
    r"\[(img|attach|flash)\b[^\[\]]*\][^\[\]]*\[/\1\]|\[/?(?:[biu]|url|color|size|font|align|quote|img)(?:=[^\[\]]*)?\]",
    re.IGNORECASE,
)
_MARKDOWN_LINK = re.compile(
    r"(!?)\[([^\[\]\n]*)\]\((?:https?://|[#/.]|[\w-]+[./])[^()\s]*(?: \"[^\"\n]*\")?\)", re.ASCII
)
_MARKDOWN_BOLD = re.compile(r"(?<![*0-9A-Za-z])\*\*([^*\s](?:[^*\n]{0,300}[^*\s])?)\*\*(?![*0-9A-Za-z])")
_MARKDOWN_HEADING = re.compile(r"^#{1,6} ([^#\n]+)$", re.MULTILINE)
_SUBTITLE_STYLE = re.compile(r"\{\\[^{}]*\}")
_WIKI_TEXT = re.compile(r"-\{[^{}\"]*\}-|__[A-Z]{3,20}__|\[\[[^\[\]\"',\d][^\[\]\"]*\]\]|\{\{[^{}|\"\s][^{}|\"\n]*\|")


def _without_tag(found: re.Match[str]) -> str:
    name = found[1].lower()
    if found[2] and "=" not in found[2]:  # as in "a<b and c>d"
        return found[0]
    return "\n\n" if name in BLOCKS else "" if name in INLINE else found[0]


def _without_bold(found: re.Match[str]) -> str:
    """Asterisks after a surname hide the given name."""
    before = found.string[found.start() - 1 : found.start()]
    return found[0] if before and all(tag(each).startswith("nr") for each in (before, found[1][-1])) else found[1]


def without_markup(text: str) -> str:
    """Looking for one character is far quicker than any pattern, and most texts have none of these."""
    if ("{" in text or ("[" in text and "[[" in text) or ("_" in text and "__" in text)) and _WIKI_TEXT.search(text):
        text = wikitext.inline_prose(text)
    if "&" in text:
        text = _ESCAPED_TAG.sub(lambda found: "<" + re.sub("&(amp;)?(quot|#3[49]);", '"', found[1]) + ">", text)
    if "<" in text:
        text = _TAG.sub(_without_tag, _UNSEEN(wikitext.without_comments(text)))
    if "]" in text and "[/" in text:
        text = _BBCODE.sub("", text)
    if "]" in text and "](" in text:
        text = _MARKDOWN_LINK.sub(lambda found: "" if found[1] else found[2], text)
    if "*" in text and "**" in text:
        text = _MARKDOWN_BOLD.sub(_without_bold, text)
    if "#" in text and "# " in text:
        text = _MARKDOWN_HEADING.sub("\n\\1\n", text)
    return _SUBTITLE_STYLE.sub("", text) if "{" in text else text
