"""Teaches gdb about miniobjc's objects: `source` this file.

It adds printers for id, Class and SEL, and the command `objc-describe`. They
only read memory, so they work on core files, and need no debug information in
the runtime.
"""

# mypy has stubs for gdb on some systems only.
# mypy: warn-unused-ignores=False

import json
import re
import struct
from typing import Callable, Iterator, NamedTuple, Optional

import gdb  # type: ignore

WORD = 8
SCALARS = {
    "c": "b", "C": "B", "s": "h", "S": "H", "i": "i", "I": "I", "l": "q",
    "L": "Q", "q": "q", "Q": "Q", "f": "f", "d": "d", "B": "?",
}
SHORT_STRING_TAG = 4
MOST_BYTES_SHOWN = 32


class Layout(NamedTuple):
    """Masks and offsets, in the order of runtime/inspect/debugger.cpp."""

    count_mask: int
    owner_mask: int
    has_associations: int
    has_destructor: int
    weakly_referenced: int
    synchronized: int
    has_side_count: int
    class_superclass: int
    class_record: int
    record_pair: int
    record_class: int
    pair_class_side: int
    pair_name: int
    pair_used_size: int
    pair_ivars: int
    ivar_name: int
    ivar_types: int
    ivar_offset: int
    ivar_size: int
    selector_name: int


class Ivar(NamedTuple):
    name: str
    types: str
    offset: int
    size: int


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def number(address: int, size: int = WORD) -> int:
    return int.from_bytes(read(address, size), "little")


def text(address: int) -> str:
    pointer = gdb.Value(address).cast(gdb.lookup_type("char").pointer())
    return str(pointer.string("utf-8", "replace"))


def symbol(name: str) -> int:
    # To evaluate a name, gdb would call into the program to ask for a class.
    answer = gdb.execute(f"info address {name}", to_string=True)
    return int(re.findall("0x[0-9a-f]+", str(answer))[0], 16)


def field(word: int, mask: int) -> int:
    return (word & mask) // (mask & -mask)


class Runtime:
    """The runtime's records in the program being debugged.

    A string's first word points to its characters, and a vector's first two
    words to its ends.
    """

    def __init__(self) -> None:
        count = len(Layout._fields)
        table = read(symbol("miniobjc_debug_layout"), count * WORD)
        self.at = Layout(*struct.unpack(f"<{count}Q", table))
        self.class_mask = number(symbol("objc_debug_isa_class_mask"))
        self.packed_bit = number(symbol("objc_debug_isa_magic_mask"))
        self.tag_mask = number(symbol("objc_debug_taggedpointer_mask"))

    def record(self, cls: int) -> int:
        record = number(cls + self.at.class_record)
        if number(record + self.at.record_class) != cls:
            raise gdb.MemoryError(f"{cls:#x} is not a class")
        return record

    def pair(self, cls: int) -> int:
        return number(self.record(cls) + self.at.record_pair)

    def is_meta(self, cls: int) -> bool:
        return self.record(cls) == self.pair(cls) + self.at.pair_class_side

    def name(self, cls: int) -> str:
        return text(number(self.pair(cls) + self.at.pair_name))

    def lineage(self, cls: int) -> Iterator[int]:
        while cls:
            yield cls
            cls = number(cls + self.at.class_superclass)

    def class_of(self, pointer: int) -> int:
        if tag := pointer & self.tag_mask:
            classes = symbol("objc_debug_taggedpointer_classes")
            return number(classes + tag * WORD)
        isa = number(pointer)
        return isa & self.class_mask if isa & self.packed_bit else isa

    def show_class(self, cls: int) -> str:
        if not cls:
            return "Nil"
        if cls & self.packed_bit:
            cls &= self.class_mask
        return self.name(cls) + (" (metaclass)" if self.is_meta(cls) else "")

    def show_selector(self, selector: int) -> str:
        if not selector:
            return "NULL"
        name = text(number(number(selector) + self.at.selector_name))
        return f"@selector({name})"

    def show_tagged(self, pointer: int) -> str:
        cls, tag = self.class_of(pointer), pointer & self.tag_mask
        value = f"payload {pointer >> self.tag_mask.bit_length():#x}"
        if tag == SHORT_STRING_TAG:
            # clang packs seven bits a character from the top, over a length.
            codes = (pointer >> 57 - 7 * index & 0x7F
                     for index in range(min(pointer >> 3 & 0xF, 8)))
            value = "@" + json.dumps("".join(map(chr, codes)))
        return f"<{self.name(cls) if cls else 'no class'}: tag {tag}, {value}>"

    def show_object(self, pointer: int) -> str:
        if not pointer:
            return "nil"
        if pointer & self.tag_mask:
            return self.show_tagged(pointer)
        cls = self.class_of(pointer)
        if self.is_meta(cls):
            return f"<class {self.show_class(pointer)}: {pointer:#x}>"
        return f"<{self.name(cls)}: {pointer:#x}>"

    def show_isa(self, isa: int) -> str:
        if not isa & self.packed_bit:
            return f"{isa:#018x} raw"
        owner = field(isa, self.at.owner_mask)
        dying = isa & self.at.owner_mask == self.at.owner_mask
        facts = [f"count {field(isa, self.at.count_mask)}",
                 "deallocating" if dying else
                 f"owner {owner}" if owner else "shared"]
        facts += [flag.replace("_", " ")
                  for flag in ("has_side_count", "has_destructor",
                               "has_associations", "weakly_referenced",
                               "synchronized")
                  if isa & getattr(self.at, flag)]
        return f"{isa:#018x} packed: " + ", ".join(facts)

    def show_value(self, address: int, size: int, types: str) -> str:
        code = types.lstrip("rA")[:1]  # const, _Atomic
        show = {"@": Runtime.show_object, "#": Runtime.show_class,
                ":": Runtime.show_selector}.get(code)
        if show:
            return attempt(show, number(address))
        if code in SCALARS and struct.calcsize(SCALARS[code]) == size:
            return str(struct.unpack(SCALARS[code], read(address, size))[0])
        if code in ("*", "^"):
            return f"{number(address):#x}"
        shown = read(address, min(size, MOST_BYTES_SHOWN)).hex(" ")
        return f"bytes {shown}" + (" ..." if size > MOST_BYTES_SHOWN else "")

    def ivars(self, cls: int) -> Iterator[Ivar]:
        for part in reversed(list(self.lineage(cls))):
            ends = self.pair(part) + self.at.pair_ivars
            for place in range(number(ends), number(ends + WORD), WORD):
                ivar = number(place)
                if offset := number(ivar + self.at.ivar_offset, 4):
                    yield Ivar(text(number(ivar + self.at.ivar_name)),
                               text(number(ivar + self.at.ivar_types)), offset,
                               number(ivar + self.at.ivar_size, 4))

    def show_ivars(self, pointer: int) -> Iterator[tuple[int, str]]:
        ivars = list(self.ivars(self.class_of(pointer)))
        for ivar in ivars:
            # clang may give a bit-field the encoding of its whole type.
            shares = any(0 <= other.offset - ivar.offset < ivar.size
                         for other in ivars if other != ivar and other.size)
            value = self.show_value(pointer + ivar.offset, ivar.size,
                                    "" if shares else ivar.types)
            yield ivar.offset, f"{ivar.name} = {value}"

    def show_contents(self, pointer: int) -> str:
        ivars = ", ".join(shown for _, shown in self.show_ivars(pointer))
        return f"{self.show_object(pointer)} {{{ivars}}}"

    def describe(self, pointer: int) -> Iterator[str]:
        yield self.show_object(pointer)
        if not pointer or pointer & self.tag_mask:
            return
        cls = self.class_of(pointer)
        is_class = self.is_meta(cls)
        lineage = list(self.lineage(pointer if is_class else cls))
        yield "  class " + " : ".join(map(self.name, lineage))
        if is_class:
            return
        used = number(self.pair(cls) + self.at.pair_used_size, 4)
        yield f"  size  {used} used, {-(-used // WORD) * WORD} instance size"
        yield "  isa   " + self.show_isa(number(pointer))
        for offset, shown in self.show_ivars(pointer):
            yield f"  {f'+{offset}':<5} {shown}"


Show = Callable[[Runtime, int], str]


def attempt(show: Show, pointer: int) -> str:
    """A variable may hold anything before it is set."""
    try:
        return show(Runtime(), pointer)
    except (gdb.error, OverflowError):
        return f"{pointer:#x}"


class Printer(NamedTuple):
    show: Show
    pointer: int

    def to_string(self) -> str:
        return attempt(self.show, self.pointer)


def starts_with_isa(target: gdb.Type) -> bool:
    """Compilers describe a class as a struct that inherits or has an isa."""
    while target.code == gdb.TYPE_CODE_STRUCT and target.fields():
        first = target.fields()[0]
        if not first.is_base_class and not re.fullmatch("_?", first.name or ""):
            code = first.type.strip_typedefs().code
            return bool(first.name == "isa" and code == gdb.TYPE_CODE_PTR)
        target = first.type.strip_typedefs()
    return target.tag in ("objc_object", "NSObject", "Protocol")


def has_ivars_at_isa(kind: gdb.Type) -> bool:
    """clang's debug information puts every ivar at offset 0."""
    if kind.code != gdb.TYPE_CODE_STRUCT or not starts_with_isa(kind):
        return False
    fields = kind.fields()
    if any(getattr(each, "bitpos", None) == 0 and not each.is_base_class
           for each in fields[1:]):
        return True
    return bool(fields) and has_ivars_at_isa(fields[0].type.strip_typedefs())


def find_printer(value: gdb.Value) -> Optional[Printer]:
    kind = value.type.strip_typedefs()
    if ((kind.tag == "objc_object" or has_ivars_at_isa(kind))
            and value.address is not None):
        return Printer(Runtime.show_contents, int(value.address))
    if kind.code != gdb.TYPE_CODE_PTR or value.is_optimized_out:
        return None
    target = kind.target().strip_typedefs()
    if target.tag == "objc_class":
        return Printer(Runtime.show_class, int(value))
    if target.tag == "objc_selector":
        return Printer(Runtime.show_selector, int(value))
    if starts_with_isa(target):
        return Printer(Runtime.show_object, int(value))
    return None


class Describe(gdb.Command):  # type: ignore
    """Describe an Objective-C object: its class, size, isa and ivars.

    Usage: objc-describe EXPRESSION"""

    def __init__(self) -> None:
        super().__init__("objc-describe", gdb.COMMAND_DATA,
                         gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if not argument:
            raise gdb.GdbError("objc-describe needs an expression")
        try:
            pointer = int(gdb.parse_and_eval(argument)) % 2**64
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from error
        try:
            runtime = Runtime()
        except gdb.error as error:
            raise gdb.GdbError("miniobjc is not loaded") from error
        try:
            gdb.write("\n".join(runtime.describe(pointer)) + "\n")
        except (gdb.error, OverflowError) as error:
            raise gdb.GdbError(f"{pointer:#x} is not an object") from error


gdb.pretty_printers.append(find_printer)
Describe()
