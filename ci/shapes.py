#!/usr/bin/env python3
"""shapes.py SHAPE N: print a stream.async program with about N streamable ops.

chain        each dispatch reads the one before
fanout       one producer, N independent readers, then an 8-ary reduction tree
transformer  16-op layers (qkv, attention, MLP, residuals, weights from globals)
hostload     a chain with transfer + load every 10 ops; the scalar feeds the next op
dev2, dev8   one chain per device; every 10th op is a transfer to the next device
scf          alternating scf.for / scf.if, each capturing an outer dispatch result
"""

import sys
from collections.abc import Callable

T = "!stream.resource<transient>"
R = T + "{%sz}"
S = "!stream.resource<staging>{%sz}"


class Builder:
    def __init__(self) -> None:
        self.top: list[str] = []
        self.lines: list[str] = []
        self.ids = self.ops = 0

    def name(self) -> str:
        self.ids += 1
        return f"%v{self.ids}"

    def emit(self, text: str, streamable: bool = True) -> str:
        v = self.name()
        self.lines.append(f"  {v} = {text}")
        self.ops += streamable
        return v

    def dispatch(self, *ins: str, dev: int | None = None, scalar: str | None = None) -> str:
        args = [f"{v}[%c0 to %sz for %sz]" for v in ins] + ([scalar] if scalar else [])
        types = [R] * len(ins) + (["i32"] if scalar else [])
        on = "" if dev is None else f"on({device(dev)}) "
        return self.emit(
            f"stream.async.dispatch {on}@ex::@k{self.ops % 16}"
            f"({', '.join(args)}) : ({', '.join(types)}) -> {R}"
        )


def device(d: int) -> str:
    return f"#hal.device.affinity<@dev{d}>"


def chain(b: Builder, n: int) -> list[str]:
    v = "%in"
    while b.ops < n:
        v = b.dispatch(v)
    return [v]


def fanout(b: Builder, n: int) -> list[str]:
    root = b.dispatch("%in")
    level = [b.dispatch(root) for _ in range(n * 7 // 8)]
    while len(level) > 1:
        level = [b.dispatch(*level[i : i + 8]) for i in range(0, len(level), 8)]
    return level


def transformer(b: Builder, n: int) -> list[str]:
    def weight() -> str:
        g = f"@w{len(b.top)}"
        b.top.append(f"util.global private {g} : {T}")
        return b.emit(f"util.global.load immutable {g} : {T}", False)

    x = "%in"
    while b.ops < n:
        h = b.dispatch(x)
        q, k, v = (b.dispatch(h, weight()) for _ in range(3))
        zero = b.emit(f"stream.async.splat %i0 : i32 -> {R}")
        p = b.dispatch(b.dispatch(q, k, zero))
        x = b.dispatch(x, b.dispatch(b.dispatch(p, v), weight()))
        h = b.dispatch(x)
        gate, up = (b.dispatch(h, weight()) for _ in range(2))
        x = b.dispatch(x, b.dispatch(b.dispatch(gate, up), weight()))
    return [x]


def hostload(b: Builder, n: int) -> list[str]:
    v, s = "%in", None
    while b.ops < n:
        for _ in range(9):
            v, s = b.dispatch(v, scalar=s), None
        t = b.emit(f"stream.async.transfer {v} : {R} -> {S}")
        s = b.emit(f"stream.async.load {t}[%c0] : {S} -> i32", False)
    return [b.dispatch(v, scalar=s)]


def devices(b: Builder, n: int, count: int) -> list[str]:
    b.top += [f"util.global private @dev{d} : !hal.device" for d in range(count)]
    ins = [["%in"] for _ in range(count)]
    while b.ops < n:
        own, sent = [], []
        for d in range(count):
            v = b.dispatch(*ins[d], dev=d)
            for _ in range(8):
                v = b.dispatch(v, dev=d)
            own.append(v)
            sent.append(
                b.emit(
                    f"stream.async.transfer {v} : {R} from({device(d)}) -> to({device((d + 1) % count)}) {R}"
                )
            )
        ins = [[own[d], sent[d - 1]] for d in range(count)]
    return [b.dispatch(*ins[d], dev=d) for d in range(count)]


def scf(b: Builder, n: int) -> list[str]:
    v, loop = "%in", True
    while b.ops < n:
        captured = b.dispatch(b.dispatch(v))
        r = b.name()
        if loop:
            a = b.name()
            b.lines.append(
                f"  {r} = scf.for {b.name()} = %c0 to %n step %c1 iter_args({a} = {v}) -> ({T}) {{"
            )
            b.lines.append(f"  scf.yield {b.dispatch(b.dispatch(a, captured))} : {T}\n  }}")
        else:
            b.lines.append(f"  {r} = scf.if %cond -> ({T}) {{")
            b.lines.append(f"  scf.yield {b.dispatch(captured)} : {T}\n  }} else {{")
            b.lines.append(f"  scf.yield {b.dispatch(captured, v)} : {T}\n  }}")
        v, loop = b.dispatch(r), not loop
    return [v]


SHAPES: dict[str, Callable[[Builder, int], list[str]]] = {
    "chain": chain,
    "fanout": fanout,
    "transformer": transformer,
    "hostload": hostload,
    "dev2": lambda b, n: devices(b, n, 2),
    "dev8": lambda b, n: devices(b, n, 8),
    "scf": scf,
}


def write_program(shape: str, ops: int) -> str:
    b = Builder()
    outs = SHAPES[shape](b, ops)
    types = ", ".join([T] * len(outs))
    lines = [
        *b.top,
        f"util.func public @main(%in: {T}, %n: index, %cond: i1) -> ({types}) {{",
        "  %c0 = arith.constant 0 : index",
        "  %c1 = arith.constant 1 : index",
        "  %sz = arith.constant 128 : index",
        "  %i0 = arith.constant 0 : i32",
        *b.lines,
        f"  util.return {', '.join(outs)} : {types}",
        "}",
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SHAPES:
        sys.exit(__doc__)
    print(write_program(sys.argv[1], int(sys.argv[2])))
