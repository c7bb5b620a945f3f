#!/usr/bin/env python3
"""model_shapes.py SHAPE N: print a stream.async program with about N streamable ops.

functions   N/4 functions; the entry calls each once, and each calls one of eight helpers
entries     N/4 public functions that share weights, and call nothing
callchain   a chain of N/2 functions, each calling the next
shared      N/8 levels, each calling the one below twice; a run executes about 2^(N/8) calls
weights     N immutable globals, each loaded once and read by one dispatch
initializers  N/2 globals, each with an initializer of its own, and an entry that reads them all
states      N/2 mutable globals, each loaded, updated in place and stored (an optimizer step)
kvcache     one cache argument, updated in place at a growing position and read after each update
concat      N/2 results, written to disjoint constant ranges of one buffer
slices      N/2 slices of one buffer, each read by a dispatch (split, unstack)
ifs         a chain of scf.if with different conditions; one branch passes its input on
ifsinplace  the same, where the branch writes in place
loops       sequential scf.for loops that update their carried value in place
whiles      sequential scf.while loops that end on a value read back from the device
bigloop     one scf.for with a body of N ops, which carries N/16 caches (a decode loop)
blocks      a chain of cf.cond_br diamonds
fences      N/2 inputs, each with a wait fence, and as many outputs, each with a signal fence
externals   a chain of calls of a coarse-fences import, with a dispatch between them
loads       N/2 independent results, each read back by the host, and summed there
stores      N host stores to one staging buffer, which is then uploaded
allreduce   8 devices; each layer has a dispatch and a collective all-reduce on each
allgather   8 devices; each layer sends each partial result to every other device
"""

import sys
from collections.abc import Callable

T = "!stream.resource<transient>"
V = "!stream.resource<variable>"
C = "!stream.resource<constant>"
E = "!stream.resource<external>"
S = "!stream.resource<staging>"
TIMEPOINT = "!stream.timepoint"
COARSE = "{hal.abi.convention = #hal.abi.convention<coarse_fences>}"
DEVICES = 8


class Function:
    """The text of one function. Every resource has the size %sz, unless `sizes` says otherwise."""

    def __init__(self, name: str = "main", visibility: str = "public") -> None:
        self.name, self.visibility = name, visibility
        self.arguments: list[str] = []
        self.types = {"%c0": "index", "%c1": "index", "%sz": "index", "%i0": "i32"}
        self.sizes: dict[str, str] = {}
        self.ops = 0
        self.lines = [
            "%c0 = arith.constant 0 : index",
            "%c1 = arith.constant 1 : index",
            "%sz = arith.constant 128 : index",
            "%i0 = arith.constant 0 : i32",
        ]

    def value(self, type_: str) -> str:
        name = f"%v{len(self.types)}"
        self.types[name] = type_
        return name

    def argument(self, type_: str) -> str:
        name = self.value(type_)
        self.arguments.append(f"{name}: {type_}")
        return name

    def emit(self, text: str, type_: str, size: str = "%sz") -> str:
        name = self.value(type_)
        self.sizes[name] = size
        self.lines.append(f"{name} = {text}")
        self.ops += text.startswith("stream.async.")
        return name

    def size(self, value: str) -> str:
        return self.sizes.get(value, "%sz")

    def sized(self, value: str) -> str:
        return f"{self.types[value]}{{{self.size(value)}}}"

    def index(self, number: int) -> str:
        return self.emit(f"arith.constant {number} : index", "index")

    def add(self, left: str, right: str) -> str:
        return self.emit(f"arith.addi {left}, {right} : {self.types[left]}", self.types[left])

    def load_global(self, name: str, type_: str, size: str = "%sz") -> str:
        return self.emit(f"util.global.load {'immutable ' * (type_ == C)}{name} : {type_}", type_, size)

    def dispatch(self, *inputs: str, tied: bool = False, device: int | None = None, type_: str = T) -> str:
        ranges = ", ".join(f"{v}[%c0 to {self.size(v)} for {self.size(v)}]" for v in inputs)
        size = self.size(inputs[0]) if tied else "%sz"
        on = "" if device is None else f"on({affinity(device)}) "
        return self.emit(
            f"stream.async.dispatch {on}@ex::@k{self.ops % 16}({ranges}) : "
            f"({', '.join(map(self.sized, inputs))}) -> {inputs[0] if tied else type_}{{{size}}}",
            self.types[inputs[0]] if tied else type_,
            size,
        )

    def update(self, source: str, target: str, start: str, end: str) -> str:
        return self.emit(
            f"stream.async.update {source}, {target}[{start} to {end}] : "
            f"{self.sized(source)} -> {target} as {self.sized(target)}",
            self.types[target],
            self.size(target),
        )

    def read_back(self, value: str) -> str:
        staged = self.emit(f"stream.async.transfer {value} : {self.sized(value)} -> {S}{{%sz}}", S)
        return self.emit(f"stream.async.load {staged}[%c0] : {S}{{%sz}} -> i32", "i32")

    def is_positive(self, value: str) -> str:
        return self.emit(f"arith.cmpi sgt, {self.read_back(value)}, %i0 : i32", "i1")

    def call(self, callee: str, value: str) -> str:
        return self.emit(f"util.call @{callee}({value}) : ({T}) -> {T}", T)

    def branch(self, condition: str, value: str, tied: bool = False) -> str:
        result = self.emit(f"scf.if {condition} -> ({T}) {{", T)
        changed = self.dispatch(value, tied=tied)
        self.lines += [f"scf.yield {changed} : {T}", "} else {", f"scf.yield {value} : {T}", "}"]
        return result

    def close(self, *results: str) -> str:
        types = ", ".join(self.types[v] for v in results)
        head = f"util.func {self.visibility} @{self.name}({', '.join(self.arguments)}) -> ({types}) {{"
        tail = f"util.return {', '.join(results)} : {types}" if results else "util.return"
        return "\n  ".join([head, *self.lines, tail]) + "\n}"


def affinity(device: int) -> str:
    return f"#hal.device.affinity<@dev{device}>"


def layer(name: str, work: int, callees: list[str], visibility: str = "private") -> str:
    f = Function(name, visibility)
    x = f.argument(T)
    for _ in range(work):
        x = f.dispatch(x)
    for callee in callees:
        x = f.call(callee, x)
    return f.close(f.dispatch(x))


def functions(n: int) -> list[str]:
    names = [f"layer{i}" for i in range(n // 4)]
    helpers = [layer(f"helper{i}", 1, []) for i in range(8)]
    layers = [layer(name, 3, [f"helper{i % 8}"]) for i, name in enumerate(names)]
    return [*helpers, *layers, layer("main", 0, names, "public")]


def entries(n: int) -> list[str]:
    top = [f"util.global private @w{i} : {C}" for i in range(n // 4)]
    for i in range(n // 4):
        f = Function(f"entry{i}")
        x = f.argument(T)
        for j in range(4):
            x = f.dispatch(x, f.load_global(f"@w{(i + j) % (n // 4)}", C))
        top.append(f.close(x))
    return top


def callchain(n: int) -> list[str]:
    links = [layer(f"f{i}", 1, [f"f{i - 1}"] if i else []) for i in range(n // 2)]
    return [*links, layer("main", 0, [f"f{n // 2 - 1}"], "public")]


def shared(n: int) -> list[str]:
    levels = [layer(f"f{i}", 7, [f"f{i - 1}"] * 2 if i else []) for i in range(n // 8)]
    return [*levels, layer("main", 0, [f"f{n // 8 - 1}"], "public")]


def weights(n: int) -> list[str]:
    f = Function()
    x = f.argument(T)
    for weight in [f.load_global(f"@w{i}", C) for i in range(n)]:
        x = f.dispatch(x, weight)
    return [*(f"util.global private @w{i} : {C}" for i in range(n)), f.close(x)]


def initializers(n: int) -> list[str]:
    top = []
    for i in range(n // 2):
        f = Function()
        weight = f.emit(f"stream.async.splat %i0 : i32 -> {C}{{%sz}}", C)
        lines = [*f.lines, f"util.global.store {weight}, @w{i} : {C}", "util.return"]
        top += [f"util.global private @w{i} : {C}", "\n  ".join(["util.initializer {", *lines]) + "\n}"]
    return [*top, weights(n // 2)[-1]]


def states(n: int) -> list[str]:
    f = Function()
    x = f.argument(T)
    for i in range(n // 2):
        x = f.dispatch(x)
        state = f.dispatch(f.load_global(f"@s{i}", V), x, tied=True)
        f.lines.append(f"util.global.store {state}, @s{i} : {V}")
    return [*(f"util.global private mutable @s{i} : {V}" for i in range(n // 2)), f.close(x)]


def kvcache(n: int) -> list[str]:
    f = Function()
    x, cache, position = f.argument(T), f.argument(E), f.argument("index")
    f.sizes[cache] = f.argument("index")
    while f.ops < n:
        end = f.add(position, "%sz")
        cache, position = f.update(f.dispatch(x), cache, position, end), end
        x = f.dispatch(x, cache)
    return [f.close(x, cache)]


def concat(n: int) -> list[str]:
    f = Function()
    x, size, start = f.argument(T), f.index(128 * (n // 2)), "%c0"
    whole = f.emit(f"stream.async.alloca : {T}{{{size}}}", T, size)
    for i in range(n // 2):
        end = f.index(128 * (i + 1))
        whole, start = f.update(f.dispatch(x), whole, start, end), end
    return [f.close(f.dispatch(whole))]


def slices(n: int) -> list[str]:
    f = Function()
    x, whole, start = f.argument(T), f.argument(T), "%c0"
    f.sizes[whole] = f.index(128 * (n // 2))
    whole = f.dispatch(whole, tied=True)
    for i in range(n // 2):
        end = f.index(128 * (i + 1))
        part = f.emit(f"stream.async.slice {whole}[{start} to {end}] : {f.sized(whole)} -> {T}{{%sz}}", T)
        x, start = f.dispatch(x, part), end
    return [f.close(x, f.dispatch(whole, tied=True))]


def ifs(n: int, tied: bool = False) -> list[str]:
    f = Function()
    x, depth = f.dispatch(f.argument(T)), f.argument("index")
    for i in range(n):
        x = f.branch(f.emit(f"arith.cmpi ugt, {depth}, {f.index(i)} : index", "i1"), x, tied)
    return [f.close(f.dispatch(x))]


def loops(n: int) -> list[str]:
    f = Function()
    x, trips = f.dispatch(f.argument(T)), f.argument("index")
    while f.ops < n:
        i, carried = f.value("index"), f.value(T)
        x = f.emit(f"scf.for {i} = %c0 to {trips} step %c1 iter_args({carried} = {x}) -> ({T}) {{", T)
        changed = f.dispatch(carried, f.dispatch(carried), tied=True)
        f.lines += [f"scf.yield {changed} : {T}", "}"]
    return [f.close(x)]


def whiles(n: int) -> list[str]:
    f = Function()
    x = f.argument(T)
    while f.ops < n:
        tested, carried = f.value(T), f.value(T)
        x = f.emit(f"scf.while ({tested} = {x}) : ({T}) -> {T} {{", T)
        condition = f.is_positive(tested)
        f.lines += [f"scf.condition({condition}) {tested} : {T}", "} do {", f"^bb0({carried}: {T}):"]
        changed = f.dispatch(carried)
        f.lines += [f"scf.yield {changed} : {T}", "}"]
    return [f.close(x)]


def bigloop(n: int) -> list[str]:
    f = Function()
    x, trips = f.argument(T), f.argument("index")
    starts = [x, *(f.dispatch(x) for _ in range(max(1, n // 16)))]
    carried, results = [f.value(T) for _ in starts], [f.value(T) for _ in starts]
    pairs = ", ".join(f"{a} = {b}" for a, b in zip(carried, starts, strict=True))
    types = ", ".join([T] * len(starts))
    f.lines.append(
        f"{', '.join(results)} = scf.for %i = %c0 to {trips} step %c1 iter_args({pairs}) -> ({types}) {{"
    )
    x, caches = carried[0], []
    for cache in carried[1:]:
        for _ in range(13):
            x = f.dispatch(x)
        caches.append(f.dispatch(cache, x, tied=True))
        x = f.dispatch(x, caches[-1])
    f.lines += [f"scf.yield {', '.join([x, *caches])} : {types}", "}"]
    return [f.close(results[0])]


def blocks(n: int) -> list[str]:
    f = Function()
    x, depth = f.argument(T), f.argument("index")
    for i in range(n // 2):
        x = f.dispatch(x)
        condition = f.emit(f"arith.cmpi ugt, {depth}, {f.index(i)} : index", "i1")
        f.lines += [f"cf.cond_br {condition}, ^then{i}, ^join{i}({x} : {T})", f"^then{i}:"]
        changed, x = f.dispatch(x), f.value(T)
        f.lines += [f"cf.br ^join{i}({changed} : {T})", f"^join{i}({x}: {T}):"]
    return [f.close(x)]


def wait_for(f: Function, fence: str, value: str) -> str:
    ready = f.emit(f"stream.timepoint.import {fence} : (!hal.fence) => {TIMEPOINT}", TIMEPOINT)
    return f.emit(f"stream.timepoint.await {ready} => {value} : {f.sized(value)}", f.types[value])


def signal(f: Function, fence: str, value: str) -> str:
    result, done = f.value(f.types[value]), f.value(TIMEPOINT)
    f.lines += [
        f"{result}, {done} = stream.timepoint.barrier {value} : {f.sized(value)} => {TIMEPOINT}",
        f"stream.timepoint.chain_external {done} => ({fence} : !hal.fence)",
    ]
    return result


def fences(n: int) -> list[str]:
    f = Function()
    x, results = f.argument(T), []
    while f.ops < n:
        x = f.dispatch(x, wait_for(f, f.argument("!hal.fence"), f.argument(E)))
        results.append(signal(f, f.argument("!hal.fence"), f.dispatch(x, type_=E)))
    return [f.close(*results)]


def externals(n: int) -> list[str]:
    signature = "(!hal.buffer_view, !hal.fence, !hal.fence) -> !hal.buffer_view"
    f = Function()
    x, device = f.argument(E), f.argument("!hal.device")
    while f.ops < n:
        create = f'hal.fence.create device({device} : !hal.device) flags("None") : !hal.fence'
        before, after = f.emit(create, "!hal.fence"), f.emit(create, "!hal.fence")
        x = signal(f, before, f.dispatch(x, type_=E))
        view = f.emit(f"stream.tensor.export {x} : tensor<32xi32> in {E}{{%sz}} -> !hal.buffer_view", "")
        view = f.emit(f"util.call @external({view}, {before}, {after}) {COARSE} : {signature}", "")
        x = f.emit(f"stream.tensor.import {view} : !hal.buffer_view -> tensor<32xi32> in {E}{{%sz}}", E)
        x = wait_for(f, after, x)
    return [f"util.func private @external{signature} attributes {COARSE}", f.close(f.dispatch(x, type_=E))]


def loads(n: int) -> list[str]:
    f = Function()
    x, total = f.argument(T), f.argument("i32")
    for _ in range(n // 2):
        total = f.add(total, f.read_back(f.dispatch(x)))
    return [f.close(total)]


def stores(n: int) -> list[str]:
    f = Function()
    number, size = f.argument("i32"), f.index(4 * n)
    zeros = f.emit(f"stream.async.splat %i0 : i32 -> {T}{{{size}}}", T, size)
    x = f.emit(f"stream.async.transfer {zeros} : {T}{{{size}}} -> {S}{{{size}}}", S, size)
    for i in range(n):
        offset = f.index(4 * i)
        x = f.emit(f"stream.async.store {number}, {x}[{offset}] : i32 -> {x} as {f.sized(x)}", S, size)
    x = f.emit(f"stream.async.transfer {x} : {S}{{{size}}} -> {T}{{{size}}}", T, size)
    return [f.close(f.dispatch(x))]


def device_globals() -> list[str]:
    return [f"util.global private @dev{d} : !hal.device" for d in range(DEVICES)]


def allreduce(n: int) -> list[str]:
    f = Function()
    shards, count = [f.argument(T) for _ in range(DEVICES)], f.index(32)
    channels = [f.argument("!stream.channel") for _ in range(DEVICES)]
    while f.ops < n:
        for d, channel in enumerate(channels):
            part = f.dispatch(shards[d], device=d)
            target = f.emit(f"stream.async.alloca on({affinity(d)}) : {T}{{%sz}}", T)
            shards[d] = f.emit(
                f"stream.async.collective<all_reduce with sum : f32>[{count}] on({affinity(d)}) "
                f"channel({channel}) {part}[%c0 to %sz for %sz], {target}[%c0 to %sz for %sz] : "
                f"{T}{{%sz}} -> {target} as {T}{{%sz}}",
                T,
            )
    return [*device_globals(), f.close(*shards)]


def allgather(n: int) -> list[str]:
    f = Function()
    shards = [f.argument(T) for _ in range(DEVICES)]

    def send(value: str, source: int, target: int) -> str:
        route = f"from({affinity(source)}) -> to({affinity(target)})"
        return f.emit(f"stream.async.transfer {value} : {T}{{%sz}} {route} {T}{{%sz}}", T)

    while f.ops < n:
        parts = [f.dispatch(shard, device=d) for d, shard in enumerate(shards)]
        shards = [
            f.dispatch(*(part if s == d else send(part, s, d) for s, part in enumerate(parts)), device=d)
            for d in range(DEVICES)
        ]
    return [*device_globals(), f.close(*shards)]


SHAPES: dict[str, Callable[[int], list[str]]] = {
    "functions": functions,
    "entries": entries,
    "callchain": callchain,
    "shared": shared,
    "weights": weights,
    "initializers": initializers,
    "states": states,
    "kvcache": kvcache,
    "concat": concat,
    "slices": slices,
    "ifs": ifs,
    "ifsinplace": lambda n: ifs(n, tied=True),
    "loops": loops,
    "whiles": whiles,
    "bigloop": bigloop,
    "blocks": blocks,
    "fences": fences,
    "externals": externals,
    "loads": loads,
    "stores": stores,
    "allreduce": allreduce,
    "allgather": allgather,
}


def write_model(shape: str, ops: int) -> str:
    return "\n".join(SHAPES[shape](ops)) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SHAPES or not sys.argv[2].isdigit():
        sys.exit(__doc__)
    sys.stdout.write(write_model(sys.argv[1], int(sys.argv[2])))
