"""Writes Objective-C with random types and method signatures, for routes.m to run.

usage: generate.py SEED METHODS OUTPUT
"""
import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

INTEGERS = {"signed char": 8, "unsigned char": 8, "short": 16, "unsigned short": 16,
            "int": 32, "unsigned": 32, "long": 64, "unsigned long long": 64}
FLOATS = ["float", "double", "long double"]
COMPLEXES = [f"_Complex {name}" for name in FLOATS]
POINTERS = ["id", "Class", "char *", "const int *"]


@dataclass
class Type:
    name: str
    # The parts that hold a value: a path from the whole, and that part's type.
    leaves: list[tuple[str, str]] = field(default_factory=list)


def scalar(name: str) -> Type:
    return Type(name, [("", name)])


def fill(value: str, leaf: str) -> str:
    if leaf in COMPLEXES:
        return f"__real__ {value} = REAL(seed); __imag__ {value} = REAL(seed);"
    if leaf in FLOATS:
        return f"{value} = REAL(seed);"
    return f"{value} = ({leaf})next(seed){' & 1' if leaf == '_Bool' else ''};"


def digest(value: str, leaf: str) -> str:
    if leaf in COMPLEXES:
        return f"sum = addReal(addReal(sum, __real__ {value}), __imag__ {value});"
    if leaf in FLOATS:
        return f"sum = addReal(sum, {value});"
    return f"sum = add(sum, (uint64_t){value});"


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines = ['#include "routes.h"']
        self.layouts: list[str] = []
        self.types: list[Type] = []
        names = [*INTEGERS, "_Bool", *FLOATS, *COMPLEXES, *POINTERS]
        self.scalars = [scalar(name) for name in names]
        for each in self.scalars:
            self.define(each)

    def define(self, new: Type) -> None:
        """Gives a type a short name, T<n>, and functions that fill and digest one."""
        name = f"T{len(self.types)}"
        fills = " ".join(fill(f"(*v){path}", leaf) for path, leaf in new.leaves)
        digests = " ".join(digest(f"(*v){path}", leaf) for path, leaf in new.leaves)
        self.lines += [
            f"typedef {new.name} {name};",
            f"void fill{name}(void *p, uint64_t *seed) {{ {name} *v = p; {fills} }}",
            f"uint64_t digest{name}(const void *p, uint64_t sum) {{",
            f"  {name} const *v = p; {digests} return sum; }}"]
        self.types.append(Type(name, new.leaves))

    def add_record(self) -> None:
        choice, chance = self.random.choice, self.random.random
        tag = f"{'union' if chance() < 0.25 else 'struct'} R{len(self.types)}"
        # Small records, and those of one float type, are the ones that travel in registers.
        palette = choice([FLOATS[:1], FLOATS[1:2], FLOATS[2:], ["float", "double", "int"],
                          ["float", "long", "_Complex float"], ["signed char", "short", "float"],
                          [each.name for each in self.scalars]])
        members: list[str] = []
        offsets: list[str] = []
        groups: list[list[tuple[str, str]]] = []
        for index in range(choice([1, 2, 2, 2, 3, 3, 4, 5])):
            name = f"m{index}"
            if chance() < 0.1:
                for part in "abc"[:choice([1, 2, 3])]:
                    base = choice(list(INTEGERS))
                    width = self.random.randint(2, INTEGERS[base])
                    members.append(f"{base} {name}{part} : {width};")
                    offsets.append("-1")
                    groups.append([(f".{name}{part}", base)])
                continue
            small = [each for each in self.types if len(each.leaves) <= 4]
            member = choice(small) if chance() < 0.2 else scalar(choice(palette))
            count = choice([1, 2, 3, 5]) if chance() < 0.2 else 0
            members.append(f"{member.name} {name}{f'[{count}]' if count else ''};")
            offsets.append(f"offsetof({tag}, {name})")
            groups.append([(f".{name}{element}{path}", leaf)
                           for element in [f"[{at}]" for at in range(count)] or [""]
                           for path, leaf in member.leaves])
        self.lines.append(f"{tag} {{ {' '.join(members)} }};")
        self.layouts.append(f"checkLayout(@encode({tag}), sizeof({tag}), __alignof__({tag}), "
                            f"{len(offsets)}, (long[]){{{', '.join(offsets)}}});")
        self.define(Type(tag, choice(groups) if tag.startswith("union") else sum(groups, [])))

    def add_method(self, number: int) -> tuple[str, str, str]:
        """Returns the method's declaration, its body and the function that describes it."""
        def pick() -> str:
            pool = self.types if self.random.random() < 0.7 else self.types[:len(self.scalars)]
            return self.random.choice(pool).name

        result = pick()
        types = list(enumerate(pick() for _ in range(self.random.choice([1, 2, 4, 6, 9, 14]))))
        name = f"m{number}"
        declaration = f"- ({result}){name}" + " ".join(f":({each})a{at}" for at, each in types)
        # A method may overwrite its arguments, and that must not reach the caller's.
        body = "".join(f"seed = digest{each}(&a{at}, seed); scribble(&a{at}, sizeof a{at}); "
                       for at, each in types)
        body = f"{{ uint64_t seed = 1; {body}{result} r; fill{result}(&r, &seed); return r; }}"
        values = [f"*({each} *)a[{at}]" for at, each in types]
        function = f"{result} (*)(id, SEL, {', '.join(each for _, each in types)})"
        return declaration, body, "\n".join([
            f"static void send{number}(id to, void **a, void *r) {{",
            f"  *({result} *)r = [(Subject *)to {name}:{' :'.join(values)}]; }}",
            f"static void call{number}(IMP imp, id to, SEL s, void **a, void *r) {{",
            f"  *({result} *)r = (({function})(void (*)(void))imp)(to, s, {', '.join(values)}); }}",
            f"static void check{number}(void) {{",
            f'  checkMethod("{name}{":" * len(types)}", send{number}, call{number}, '
            f"(Value)VALUE({result}), {len(types)},",
            f"    (Value[]){{{', '.join(f'VALUE({each})' for _, each in types)}}}); }}"])

    def text(self, count: int) -> str:
        for _ in range(count):
            self.add_record()
        methods = [self.add_method(number) for number in range(count)]
        return "\n".join([
            *self.lines,
            "@interface Subject (Generated)", *(f"{each[0]};" for each in methods), "@end",
            "@implementation Subject (Generated)",
            *(f"{each[0]} {each[1]}" for each in methods), "@end",
            *(each[2] for each in methods),
            "void checkGenerated(void) {", *self.layouts,
            *(f"check{number}();" for number in range(count)), "}", ""])


if __name__ == "__main__":
    Path(sys.argv[3]).write_text(Program(int(sys.argv[1])).text(int(sys.argv[2])))
