"""large.py SHAPE N: prints a program that is N deep, long or wide."""

import sys

shape, count = sys.argv[1], int(sys.argv[2])
R = "!stream.resource<transient>"
HEAD = f"(%a: {R}, %n: index, %z: index, %p: i1) -> {R} {{"


def dispatch(operands):
    ranges = ", ".join(["%a[%z to %n for %n]"] * operands)
    types = ", ".join([R + "{%n}"] * operands)
    return f"%r = stream.async.dispatch @ex::@k({ranges}) : ({types}) -> {R}{{%n}}"


if shape == "regions":
    print("util.func @main" + HEAD)
    for level in range(count):
        print(f"%r{level} = scf.if %p -> {R} {{")
    print(dispatch(1))
    for level in reversed(range(count)):
        inner = "%r" if level == count - 1 else f"%r{level + 1}"
        print(f"scf.yield {inner} : {R} }} else {{ scf.yield %a : {R} }}")
    print(f"util.return %r0 : {R} }}")
elif shape == "types":
    print(f"util.func @main(%t: {'tuple<' * count}i1{'>' * count}) {{ util.return }}")
elif shape == "attributes":
    print(f"util.func @main() attributes {{deep = {'[' * count}{']' * count}}} {{ util.return }}")
elif shape == "functions":
    for number in range(count):
        print(f"util.func @f{number}{HEAD}\n{dispatch(1)}\nutil.return %r : {R} }}")
else:
    print(f"util.func @main{HEAD}\n{dispatch(count)}\nutil.return %r : {R} }}")
