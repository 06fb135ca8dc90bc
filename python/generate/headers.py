"""Reads the structs and enums of the public headers, with their comments and defaults.

It knows only as much C++ as those headers use, in the layout that clang-format gives them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Type:
    name: str
    arguments: list["Type"]


@dataclass
class Field:
    name: str
    type: Type
    initializer: str  # As written, with any braces; empty if there is none.
    doc: str


@dataclass
class Declaration:
    """A struct, an enum or an alias of physics::Handle."""

    name: str  # Such as physics::ContactEvent::Type.
    doc: str = ""
    fields: list[Field] = field(default_factory=list)
    enumerators: list[str] = field(default_factory=list)
    is_handle: bool = False


_COMMENT = re.compile(r"//.*")
_FIELD = re.compile(r"([\w:]+(?:<.*>)?) (\w+)(?: = (.*)|(\{.*\}))?;")


def parse_type(text: str) -> Type:
    stack = [Type("", [])]
    for token in re.findall(r"[\w:]+|[<>]", text):
        if token == "<":
            stack.append(stack[-1].arguments[-1])
        elif token == ">":
            stack.pop()
        elif token != "const":
            stack[-1].arguments.append(Type(token, []))
    return stack[0].arguments[0]


def _statements(lines: list[str]) -> Iterator[tuple[list[str], str]]:
    """The lines of each declaration, and the comments before it and beside it."""
    statement: list[str] = []
    doc: list[str] = []
    depth = 0
    for line in lines:
        code = _COMMENT.sub("", line).strip()
        if (not statement or depth == 0) and (comment := re.search(r"///<? (.*)", line)):
            doc.append(comment[1])
        if not code and not statement:
            continue
        statement.append(line)
        depth += code.count("{") - code.count("}")
        if depth == 0 and code.endswith((";", "}")):
            yield statement, " ".join(doc)
            statement, doc = [], []


def _declarations(lines: list[str], scope: str) -> Iterator[Declaration | Field]:
    for statement, doc in _statements(lines):
        code = " ".join(_COMMENT.sub("", "\n".join(statement)).split())
        if found := re.match(r"struct (?:alignas\(\d+\) )?(\w+) \{", code):
            members = list(_declarations(statement[1:-1], f"{scope}{found[1]}::"))
            yield from (member for member in members if isinstance(member, Declaration))
            yield Declaration(scope + found[1], doc, [member for member in members if isinstance(member, Field)])
        elif found := re.match(r"enum class (\w+) [^{]*\{(.*)\}", code):
            names = [item.split()[0] for item in found[2].split(",") if item.strip()]
            yield Declaration(scope + found[1], doc, enumerators=names)
        elif found := re.match(r"using (\w+) = Handle<", code):
            yield Declaration(scope + found[1], doc, is_handle=True)
        elif (found := _FIELD.fullmatch(code)) and found[1] not in ("class", "struct", "using"):
            yield Field(found[2], parse_type(found[1]), found[3] or found[4] or "", doc)


def read_headers(folder: Path) -> dict[str, Declaration]:
    """Everything by its name within the namespace dewdrop."""
    declarations = {}
    for header in sorted(folder.rglob("*.hpp")):
        text = header.read_text(encoding="utf-8")
        if found := re.search(r"^namespace dewdrop(?:::(\w+))? \{\n(.*)^\}  // namespace", text, re.M | re.S):
            lines = [line for line in found[2].splitlines() if not re.match(r"namespace|\}  // namespace", line)]
            for item in _declarations(lines, f"{found[1]}::" if found[1] else ""):
                if isinstance(item, Declaration):
                    declarations[item.name] = item
    return declarations
