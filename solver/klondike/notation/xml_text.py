"""Reads XML within the limits that JSON has. Entities are never declared, so none is ever expanded.

defusedxml would replace only the check of the DTD: it gives no line numbers, and has no limit on depth.
"""

from typing import NamedTuple
from xml.parsers import expat

from klondike.errors import UnreadableError
from klondike.notation.json_text import MAX_DEPTH
from klondike.notation.text_files import Lines
from klondike.text import quoted


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"]


def take_xml(lines: Lines) -> Element:
    """Take the document that starts at the next line, and return its root."""
    parser = expat.ParserCreate("utf-8")  # the text is decoded already, whatever its declaration says
    open_elements = [Element("", {}, 0, [])]

    def fault(complaint: str) -> UnreadableError:
        return UnreadableError(f"line {lines.last_taken}: the XML {complaint}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > MAX_DEPTH:
            raise fault(f"is nested more than {MAX_DEPTH} deep")
        element = Element(tag, attributes, lines.last_taken, [])
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def check_doctype(name: str, system: str | None, public: str | None, has_declarations: bool) -> None:
        if system or public or has_declarations:
            raise fault("declares a DTD or entities, which are never read")

    def check_text(text: str) -> None:
        if text.strip():
            raise fault(f"has no place for {quoted(text.strip())}")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: open_elements.pop()
    parser.StartDoctypeDeclHandler = check_doctype
    parser.CharacterDataHandler = check_text
    roots = open_elements[0].children
    try:
        while len(open_elements) > 1 or not roots:
            is_last = lines.peek() is None
            text = "" if is_last else lines.take().raw.strip() + "\n"
            parser.Parse(text.encode(errors="replace"), is_last)
    except expat.ExpatError as error:
        raise fault(f"is broken: {expat.ErrorString(error.code)}") from None
    return roots[0]
