"""generate.py HEADERS PACKAGE FIELDS: makes the package's plain data from the public headers.

Each struct becomes a dataclass in the folder PACKAGE, and a list of its fields for the converters in the file FIELDS.
So a new field, a new enumerator, or a new struct that one of these holds needs no word in the bindings.
"""

import keyword
import math
import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from headers import Declaration, Field, Type, read_headers

# These, and all that their fields hold.
ROOTS = """
    Scene Snapshot Transform Bounds BakeOptions CompareOptions ImageDifference CrowdOptions DeviceInfo FrameStats
    HeightmapOptions LandscapeOptions ObjectRecord RecordStats TraceOptions TraceProgress AngleUnit
    physics::BodySettings physics::BodyState physics::CharacterSettings physics::CharacterState physics::CharacterId
    physics::ClothSettings physics::ClothState physics::ClothId physics::CompoundPart physics::Contact
    physics::ContactEvent physics::HeightField physics::JointSettings physics::JointState physics::JointId physics::Ray
    physics::RayHit physics::ShapeCast
"""

# Users give their fields as keywords, and never see them.
PRIVATE_ROOTS = ["BatchOptions", "BatchState", "Lidar", "ScalarType"]

# Their lists of numbers are long, so they are NumPy arrays.
WITH_ARRAYS = {"Attribute", "Mesh", "MorphTarget", "PixelMask", "Terrain", "Track"}
WITH_ARRAYS |= {"physics::ClothMesh", "physics::ClothState", "physics::HeightField"}

# Too large to convert for every frame. A field whose type is not known here is opaque too.
OPAQUE = {"Crowd.model", "Crowd.characters", "Snapshot.crowds", "Snapshot.terrain", "Snapshot.effects"}
OPAQUE |= {"Snapshot.shutter", "Snapshot.objects"}

# Batch is the way to leave images on the device, and takes that as the renderers do.
LEFT_OUT = {"RenderOptions.keep_on_device", "BatchOptions.renderer"}

# The fields of these take their place, as in a scene file.
FLATTENED = {"transform": "Transform", "placement": "physics::Placement"}

SCALARS = {"bool": ("bool", "False"), "float": ("float", "0.0"), "double": ("float", "0.0")}
SCALARS |= {"std::string": ("str", '""'), "Bitmap": ("Array", "None"), "Image": ("Array", "None")}
SCALARS |= {"ArrayView": ("object", "None")}


class UnknownType(Exception):
    pass


@dataclass
class Member:
    name: str
    access: str  # In C++, after the dot.
    kind: str  # The converter's method.
    annotation: str
    default: str
    doc: str


def python_name(name: str) -> str:
    """With `physics.` before those of that module."""
    return name.replace("physics::", "physics.").replace("::", "")


def word(name: str) -> str:
    """An enumerator as users know it: C++ cannot name one `class`."""
    return "class" if name == "class_id" else name


def number(text: str) -> float:
    text = text.replace("'", "").replace("~uint32_t{0}", str(2**32 - 1))
    text = text.replace("std::numeric_limits<float>::max()", "3.4028235e38")
    text = re.sub(r"std::numeric_limits<\w+>::infinity\(\)", "inf", text)
    text = re.sub(r"(?<=[\d.])[fU]\b", "", text)
    value: float = eval(text, {"inf": math.inf, "true": True, "false": False})
    return value


def literal(value: float, annotation: str) -> str:
    return repr({"bool": bool, "int": int, "float": float}[annotation](value)).replace("inf", "math.inf")


def items(initializer: str) -> list[str]:
    """What is between the outermost braces or brackets."""
    inside = re.sub(r"^(?:glm::\w+)?[{(](.*)[})]$", r"\1", initializer.strip())
    return [item.strip() for item in re.split(r",(?![^{(]*[})])", inside) if item.strip()]


def glm_value(name: str, initializer: str) -> tuple[str, str]:
    given = [number(item) for item in items(initializer)] or [0]
    if name.endswith("quat"):
        return "Quaternion", repr(tuple(map(float, given[1:] + given[:1] if len(given) == 4 else [0, 0, 0, 1])))
    if found := re.fullmatch(r"glm::d?mat(\d)(?:x(\d))?", name):
        columns, rows = range(int(found[1])), range(int(found[2] or found[1]))
        return "Matrix", repr(tuple(tuple(float(given[0] * (row == column)) for column in columns) for row in rows))
    scalar = {"b": "bool", "u": "int", "i": "int"}.get(name[5], "float")
    values = given * int(name[-1]) if len(given) == 1 else given
    return "Vector", f"({', '.join(literal(value, scalar) for value in values)})"


class Generator:
    def __init__(self, declarations: dict[str, Declaration]) -> None:
        self._declarations = declarations
        self._members: dict[str, list[Member]] = {}  # Each after those that it holds.
        self._begun: set[str] = set()

    def _find(self, name: str, scope: str) -> Declaration:
        parts = scope.split("::")
        for count in range(len(parts), -1, -1):
            if found := self._declarations.get("::".join([*parts[:count], name])):
                return found
        raise UnknownType(name)

    def add(self, name: str) -> None:
        if name not in self._begun:
            self._begun.add(name)
            fields = self._declarations[name].fields
            self._members[name] = [member for field in fields for member in self._members_of(field, name)]

    def _members_of(self, field: Field, scope: str) -> list[Member]:
        name = field.name
        field_name = f"{name}_" if keyword.iskeyword(name) else name
        if field.type.name == "std::function" or f"{scope}.{name}" in LEFT_OUT:
            return []
        if name in FLATTENED and FLATTENED[name].endswith(field.type.name):
            self.add(FLATTENED[name])
            inner = self._members[FLATTENED[name]]
            return [Member(m.name, f"{name}.{m.access}", m.kind, m.annotation, m.default, m.doc) for m in inner]
        if (scope, name) == ("Mesh", "uvs"):
            return [
                Member("uvs", "uvs[0]", "array", "Array | None", "None", field.doc),
                Member("second_uvs", "uvs[1]", "array", "Array | None", "None", "For textures whose `uv_set` is 1."),
            ]
        element = field.type.arguments[0].name if field.type.name == "std::vector" else ""
        if scope in WITH_ARRAYS and re.fullmatch(r"float|uint8_t|uint32_t|glm::vec\d|Influence", element):
            return [Member(name, name, "array", "Array | None", "None", field.doc)]
        try:
            if f"{scope}.{name}" not in OPAQUE:
                return [
                    Member(field_name, name, "field", *self._value(field.type, field.initializer, scope), field.doc)
                ]
        except UnknownType:
            pass
        annotation = "Shape | None" if field.type.name == "Shape" else "Opaque | None"
        return [Member(field_name, name, "opaque", annotation, "None", field.doc)]

    def _value(self, type: Type, initializer: str, scope: str) -> tuple[str, str]:
        """The annotation of a type, and the expression for its default."""
        if type.name in ("std::optional", "std::shared_ptr"):
            annotation, default = self._value(type.arguments[0], initializer, scope)
            return f"{annotation} | None", default if initializer else "None"
        if type.name == "std::vector":
            defaults = [self._value(type.arguments[0], item, scope)[1] for item in items(initializer)]
            return f"list[{self._value(type.arguments[0], '', scope)[0]}]", f"[{', '.join(defaults)}]"
        if type.name == "std::map":
            return f"dict[{', '.join(self._value(argument, '', scope)[0] for argument in type.arguments)}]", "{}"
        if type.name.startswith("glm::"):
            return glm_value(type.name, initializer)
        if type.name in SCALARS or re.fullmatch(r"u?int\d*(_t)?|size_t|uintptr_t", type.name):
            annotation, default = SCALARS.get(type.name, ("int", "0"))
            given = "".join(items(initializer))
            return annotation, default if not given else given if annotation == "str" else literal(
                number(given), annotation
            )
        return self._declared_value(self._find(type.name, scope), initializer, scope)

    def _declared_value(self, declaration: Declaration, initializer: str, scope: str) -> tuple[str, str]:
        self.add(declaration.name)
        name = python_name(declaration.name).replace("physics.", "" if scope.startswith("physics::") else "_physics.")
        if declaration.is_handle:
            return f"{name} | None", "None"
        if declaration.enumerators:
            return name, f'"{word(initializer.strip("{}").split("::")[-1] or declaration.enumerators[0])}"'
        given = zip(declaration.fields, items(initializer), strict=False)
        return name, f"{name}({', '.join(self._value(field.type, item, scope)[1] for field, item in given)})"

    def fields(self) -> str:
        text = "// Made by python/generate/generate.py.\n"
        for name, members in self._members.items():
            declaration = self._declarations[name]
            text += f"template <>\nstruct Described<dewdrop::{name}> {{\n"
            text += f'    static constexpr const char* kName = "{python_name(name)}";\n'
            if declaration.enumerators:
                pairs = ", ".join(
                    f'{{"{word(item)}", int(dewdrop::{name}::{item})}}' for item in declaration.enumerators
                )
                text += f"    static constexpr Enumerator kEnumerators[] = {{{pairs}}};\n"
            elif not declaration.is_handle:
                text += (
                    "    static constexpr bool kIsStruct = true;\n    template <typename Value, typename Converter>\n"
                )
                text += "    static void visit(Value& value, Converter& converter) {\n"
                text += "".join(f'        converter.{m.kind}("{m.name}", value.{m.access});\n' for m in members)
                text += "    }\n"
            text += "};\n"
        return text

    def module(self, is_physics: bool) -> str:
        names = [name for name in self._members if name.startswith("physics::") == is_physics]
        exported = [python_name(name).removeprefix("physics.") for name in names]
        text = "# Made from the public headers by python/generate/generate.py.\nfrom __future__ import annotations\n\n"
        text += "import dataclasses\nimport math\nfrom typing import TYPE_CHECKING, Literal\n\n"
        text += "from ._data import Array, Handle, Matrix, Quaternion, Struct, Vector\nfrom ._native import Opaque\n"
        text += "\nif TYPE_CHECKING:\n    from ._shape import Shape\n" if is_physics else ""
        text += "" if is_physics else "from . import _physics_structs as _physics\n"
        text += f"\n__all__ = {sorted(set(exported) - set(PRIVATE_ROOTS))}\n"
        return text + "".join(f"\n\n{self._definition(*pair)}" for pair in zip(names, exported, strict=True))

    def _definition(self, name: str, exported: str) -> str:
        declaration = self._declarations[name]
        if declaration.enumerators:
            return f"{exported} = Literal{[word(item) for item in declaration.enumerators]}\n"
        if declaration.is_handle:
            return f"class {exported}(Handle):\n    __slots__ = ()\n"
        members = self._members[name]
        lines = [
            line for m in members if m.doc for line in textwrap.wrap(f"{m.name}: {m.doc}", 110, subsequent_indent="  ")
        ]
        doc = "\n".join([*textwrap.wrap(declaration.doc, 110), "", *lines]).strip()
        text = f"@dataclasses.dataclass(slots=True, eq=False, repr=False)\nclass {exported}(Struct):\n    {doc!r}\n\n"
        for member in members:
            is_mutable = re.match(r"[\[{]|[\w.]+\(", member.default)
            default = f"dataclasses.field(default_factory=lambda: {member.default})" if is_mutable else member.default
            optional = " | None" if member.annotation == "Array" else ""
            text += f"    {member.name}: {member.annotation}{optional} = {default}\n"
            text += f"    {member.doc!r}\n" if member.doc else ""
        return text


def main() -> None:
    headers, package, fields = map(Path, sys.argv[1:])
    generator = Generator(read_headers(headers))
    for root in ROOTS.split() + PRIVATE_ROOTS:
        generator.add(root)
    (package / "_structs.py").write_text(generator.module(is_physics=False), encoding="utf-8")
    (package / "_physics_structs.py").write_text(generator.module(is_physics=True), encoding="utf-8")
    fields.write_text(generator.fields(), encoding="utf-8")


if __name__ == "__main__":
    main()
