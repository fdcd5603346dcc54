"""Reads what one entry point of a WGSL module declares, and how its buffers are laid out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gpulife.base.errors import Error, printable
from gpulife.verify.languages import shader, syntax
from gpulife.verify.languages.shader import INSTEAD, OUTPUT, Declarations, Field, Store, Uniform
from gpulife.verify.languages.syntax import bracketed, closing, rewritten, split

CLAMPED = "clamped_gpulife"
"""The constant that says whether a load off a texture gives the nearest texel, or zero."""
_ATTRIBUTES = r"(?:@\w+\s*(?:\((?:[^()]|\([^()]*\))*\)\s*)?){0,8}+"
_FUNCTION = re.compile(rf"({_ATTRIBUTES})\bfn\s+(\w+)\s*\(")
_VARIABLE = re.compile(rf"(?=@)({_ATTRIBUTES})var\s*(?:<([^<>]*)>\s*)?(\w+)\s*:\s*([^;]+);")
STAGE = r"@(?:compute|fragment)\b"
_ELEMENTS = {"f": "f4", "u": "u4", "i": "i4"}


class Member(NamedTuple):
    attributes: str
    name: str
    kind: str


@dataclass
class Binding:
    name: str
    group: int
    number: int
    kind: str
    """uniform, storage, read-only-storage, sampler, texture or image."""
    arguments: list[str] = field(default_factory=list)
    """Of a texture's type: its format and its access."""
    fields: list[Field] = field(default_factory=list)
    header: int = 0
    """The bytes of a buffer that come before its cells."""
    least: int = 0
    """The bytes of its cells, if their number is fixed."""
    store: str | None = None


def entry_points(text: str) -> list[str]:
    return [name for before, name in _FUNCTION.findall(text) if re.search(STAGE, before)]


def reached(text: str, entry: str) -> str:
    """The text of a function, and of all that it calls."""
    functions = {
        each[2]: text[each.start() : closing(text, text.find("{", each.end())) + 1]
        for each in _FUNCTION.finditer(text)
    }
    names = [entry]
    for name in names:
        called = dict.fromkeys(re.findall(r"(\w+)\s*\(", functions[name]))
        names += [each for each in called if each in functions and each not in names]
    return "\n".join(functions[name] for name in names)


class Module:
    """Give it text that compiles."""

    def __init__(self, text: str, entry: str) -> None:
        self.text = text
        """Rewritten, with the same lines, so that reads and writes off the board show."""
        self._constants, self._code = syntax.definitions(text), reached(text, entry)
        self._structs = {
            match[1]: _members(text[match.end() : end])
            for match, end in bracketed(text, r"\bstruct\s+(\w+)\s*\{")
        }
        self._aliases = dict(re.findall(r"\balias\s+(\w+)\s*=\s*([^;]+);", text))
        constants = re.findall(r"\b(?:const|override)\b[^;]*;", text)
        constants += [member.name for each in self._structs.values() for member in each]
        self.declared = Declarations("\n".join([self._code, *constants]), web=True, y_down=True)
        self.declared.samples = bool(re.search(r"\btexture(Sample|Gather)", self._code))
        self.locations: dict[str, tuple[int, int]] = {}
        """The location and the dimension of each input."""
        self._read_entry()
        self.bindings = [
            self._binding(*each.groups())
            for each in _VARIABLE.finditer(text)
            if re.search(rf"(?<![\w.]){each[3]}\b(?!\s*:)", self._code)
        ]
        self.text += f"\noverride {CLAMPED}: bool = true;"

    def _read_entry(self) -> None:
        code, declared = self._code, self.declared
        head = _FUNCTION.match(code)
        assert head
        end = closing(code, head.end() - 1)
        parameters = [
            each
            for member in _members(code[head.end() : end])
            for each in self._structs.get(member.kind, [member])
        ]
        if sides := _attribute(head[1], "workgroup_size"):
            declared.workgroup = shader.workgroup_of(
                list(filter(str.strip, split(sides))), declared.code
            )
            names = [
                m.name for m in parameters if re.search("global_inv|workgroup_id", m.attributes)
            ]
            declared.linear = shader.only_x(code[end:], "|".join(names) or "$^")
            declared.code += "".join(f"\n{member.attributes}" for member in parameters)
            return
        result = re.sub(_ATTRIBUTES, "", code[end : code.find("{", end)].partition("->")[2]).strip()
        outputs = self._structs.get(result, [Member("@location", "", result)])
        if len(outputs) != 1 or not result:
            raise Error(f"{head[2]} does not return one colour. {INSTEAD}")
        element = self._vector(outputs[0].kind)
        output = self._texture(element[0][0])._replace(channels={3: 4}.get(element[1], element[1]))
        declared.stores[OUTPUT] = output._replace(read=False, written=True)
        for attributes, name, kind in parameters:
            if location := _attribute(attributes, "location"):
                if self._vector(kind)[0] != "f4" or "interpolate" in attributes:
                    raise Error(f"it needs its own vertex shader to work out {name}. {INSTEAD}")
                self.locations[name] = self._number(location), self._vector(kind)[1]
        declared.inputs = [n for n in self.locations if re.search(rf"\b{n}\b", code[end:])]

    def _texture(self, letter: str) -> Store:
        if letter == "f" and not self.declared.workgroup:
            return Store("texture", "u1", normalised=True)
        return Store("texture", _ELEMENTS[letter])

    def _binding(self, attributes: str, space: str | None, name: str, kind: str) -> Binding:
        group, index = (self._number(_attribute(attributes, each)) for each in ("group", "binding"))
        outer, arguments = self._parts(kind)
        if space:
            access = "storage" if "write" in space else "read-only-storage"
            binding = Binding(name, group, index, "uniform" if "uniform" in space else access)
            binding.fields = list(self._fields(name, kind, 0, binding))
            ends = (each.offset + each.length * each.stride for each in binding.fields)
            binding.header = binding.header if binding.store else max(self._layout(kind)[1], *ends)
            self.declared.uniforms += [
                Uniform(each.name, each.dimension, each.length, each.element != "f4").as_vector()
                for each in binding.fields
                if re.search(rf"\b{each.name.rpartition('.')[2]}\b", self._code)
            ]
            return binding
        if outer == "sampler":
            return Binding(name, group, index, outer)
        if outer == "texture_2d":
            store = self._texture(arguments[0][0])
        elif outer == "texture_storage_2d":
            read, written = (
                bool(re.search(rf"\btexture{verb}\s*\(\s*{name}\b", self._code))
                for verb in ("Load", "Store")
            )
            store = shader.image_store(name, arguments[0], read or arguments[1] == "read", written)
        else:
            raise Error(f"{name} is a {outer}, and not a 2-D texture or a buffer. {INSTEAD}")
        self.declared.stores[name] = store
        self._guard_loads(name, store)
        return Binding(name, group, index, store.kind, arguments, store=name)

    def _guard_loads(self, name: str, store: Store) -> None:
        start = rf"\btextureLoad\s*\((?=\s*{name}\s*,)"
        if not re.search(start, self._code):
            return
        load, scalar = f"load_{name}_gpulife", store.element[0] if store.integral else "f"
        self.text = rewritten(self.text, start, lambda call: f"{load}(vec2i({split(call)[1]}))")
        self.text += f"""
fn {load}(at_gpulife: vec2i) -> vec4{scalar} {{
    let near_gpulife = clamp(at_gpulife, vec2i(0), vec2i(textureDimensions({name})) - 1);
    let found_gpulife = textureLoad({name}, near_gpulife{", 0" * (store.kind == "texture")});
    return select(vec4{scalar}(), found_gpulife, {CLAMPED} || all(at_gpulife == near_gpulife));
}}"""

    def _fields(self, name: str, kind: str, offset: int, binding: Binding) -> Iterator[Field]:
        outer, arguments = self._parts(kind)
        if outer in self._structs:
            for member, start in self._offsets(outer)[0]:
                yield from self._fields(
                    f"{name}.{member.name}", member.kind, offset + start, binding
                )
        elif outer != "array":
            yield Field(name, offset, *self._vector(kind))
        else:
            used = syntax.length_in_use(self._code, re.escape(name))
            length = self._number(arguments[1]) if arguments[1:] else used
            if binding.kind == "uniform" or 0 < length <= shader.LONGEST_TABLE:
                stride = self._layout(f"array<{arguments[0]}, 1>")[1]
                yield Field(name, offset, *self._vector(arguments[0]), length, stride)
            else:
                self._add_cells(name, arguments[0], length, binding)
                binding.store, binding.header = name, offset

    def _add_cells(self, name: str, kind: str, length: int, binding: Binding) -> None:
        """An index beyond the array goes to its end, as WGSL allows."""
        if binding.store:
            raise Error(f"the buffer {binding.name} holds two long arrays. {INSTEAD}")
        fields = list(self._fields("", kind, 0, binding))
        stride = self._layout(f"array<{kind}, 1>")[1]
        if binding.store or self._parts(kind)[0] == "array":
            raise Error(f"{name} is an array of arrays. {INSTEAD}")
        array = re.escape(name)
        read, written = syntax.array_uses(self._code, array)
        self.declared.stores[name] = shader.buffer_store(
            fields, stride, read or not written, written
        )
        binding.least = length * stride
        last = f"{length - 1}u" if length else f"arrayLength(&{name}) - 1u"
        self.text = rewritten(
            self.text, rf"(?<![\w.]){array}\s*\[", lambda at: f"{name}[min(u32({at}), {last})]"
        )

    def _parts(self, kind: str) -> tuple[str, list[str]]:
        """array<u32, 9> gives array, and u32 and 9."""
        kind = kind.strip()
        if kind in self._aliases:
            return self._parts(self._aliases[kind])
        outer, _, inside = kind.partition("<")
        return outer.strip(), [each.strip() for each in split(inside[:-1], "<(>)") if each.strip()]

    def _vector(self, kind: str) -> tuple[str, int]:
        """The element and the dimension. Those of a matrix include its padding."""
        outer, arguments = self._parts(kind)
        if outer == "atomic":
            return self._vector(arguments[0])
        form = re.fullmatch(r"(?:vec(\d)|mat(\d)x(\d)|)([fui])(?:32)?", outer + "".join(arguments))
        if not form:
            raise Error(f"cannot fill a value of the type {printable(kind)}. {INSTEAD}")
        count = int(form[2]) * (2 if form[3] == "2" else 4) if form[2] else int(form[1] or 1)
        return _ELEMENTS[form[4]], count

    def _layout(self, kind: str) -> tuple[int, int]:
        """The alignment and the size, in bytes."""
        outer, arguments = self._parts(kind)
        if outer in self._structs:
            return self._offsets(outer)[1]
        if outer == "array":
            align, size = self._layout(arguments[0])
            length = self._number(arguments[1]) if arguments[1:] else 0
            return align, (size + -size % align) * length
        count = self._vector(kind)[1]
        return 8 if re.match(r"mat\dx2", outer) else {1: 4, 2: 8}.get(count, 16), 4 * count

    def _offsets(self, struct: str) -> tuple[list[tuple[Member, int]], tuple[int, int]]:
        """Where each member starts, and the alignment and the size of the whole."""
        placed, end, widest = [], 0, 4
        for member in self._structs[struct]:
            align, size = self._layout(member.kind)
            align = self._number(_attribute(member.attributes, "align") or str(align))
            placed.append((member, end := end + -end % align))
            end += self._number(_attribute(member.attributes, "size") or str(size))
            widest = max(widest, align)
        return placed, (widest, end + -end % widest)

    def _number(self, expression: str) -> int:
        if (value := syntax.number(expression, self._constants)) is None:
            raise Error(f"cannot work out '{printable(expression)}': write it as a number")
        return int(value)


def _members(text: str) -> list[Member]:
    found = (
        re.match(rf"(?s)\s*({_ATTRIBUTES})(\w+)\s*:(.*)", each) for each in split(text, "<(>)")
    )
    return [Member(each[1], each[2], each[3].strip()) for each in found if each]


def _attribute(attributes: str, name: str) -> str:
    found = bracketed(attributes, rf"@{name}\s*\(")
    return next((attributes[match.end() : end] for match, end in found), "")
