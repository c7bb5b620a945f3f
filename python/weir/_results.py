"""The tools' JSON as typed values."""

from dataclasses import dataclass, field
from typing import Any, Literal

Verdict = Literal["proved", "refuted", "bounded", "unknown"]
JSON = dict[str, Any]


@dataclass(frozen=True)
class Op:
    name: str
    location: str


@dataclass(frozen=True)
class Fault:
    kind: str
    message: str
    function: str
    ops: tuple[Op, ...]
    inputs: tuple[str, ...]
    """The flags of weir-run that show it."""

    def __str__(self) -> str:
        lines = [f"{self.kind} in @{self.function}: {self.message}"]
        return "\n".join(lines + [f"  {op.location}: {op.name}" for op in self.ops])


@dataclass(frozen=True)
class Step:
    pass_name: str
    run: int
    function: str | None
    """None if the pass ran on the module."""
    verdict: Verdict | Literal["unchecked"]
    reason: str
    faults: tuple[Fault, ...]
    seconds: float


@dataclass(frozen=True)
class Function:
    name: str
    verdict: Verdict
    reason: str
    faults: tuple[Fault, ...]


@dataclass(frozen=True)
class _Result:
    verdict: Verdict
    json: JSON = field(repr=False)

    def __bool__(self) -> bool:
        """Only a proof is true, so that a bare `assert` cannot pass by mistake."""
        return self.verdict == "proved"


@dataclass(frozen=True)
class CheckResult(_Result):
    guilty_pass: str | None
    first_fault: Fault | None
    steps: tuple[Step, ...] = field(repr=False)

    def __str__(self) -> str:
        if self.first_fault:
            return f"refuted: the first pass that went wrong is {self.guilty_pass}\n{self.first_fault}"
        undecided = (step for step in self.steps if step.verdict in ("bounded", "unknown"))
        return "\n".join([self.verdict, *(f"  {step.pass_name}: {step.reason}" for step in undecided)])


@dataclass(frozen=True)
class VerifyResult(_Result):
    functions: tuple[Function, ...]

    def __str__(self) -> str:
        lines: list[str] = [self.verdict]
        for function in self.functions:
            lines += map(str, function.faults)
            if function.reason:
                lines.append(f"@{function.name}: {function.reason}")
        return "\n".join(lines)


def _read_step_fault(fault: JSON) -> Fault:
    ops = tuple(
        Op(op["op"], "{file}:{line}:{column}".format_map(op) if op["line"] else "unknown location")
        for op in fault["ops"]
    )
    return Fault(fault["kind"], fault["message"], fault["function"], ops, tuple(fault["inputs"]))


def _read_step(step: JSON) -> Step:
    return Step(
        pass_name=step["pass"],
        run=step["run"],
        function=step["function"].removeprefix("@") if "function" in step else None,
        verdict=step["verdict"],
        reason=step.get("reason", ""),
        faults=tuple(map(_read_step_fault, step.get("faults", []))),
        seconds=step["seconds"],
    )


def read_check(report: JSON) -> CheckResult:
    fault = report["first_fault"]
    return CheckResult(
        verdict=report["verdict"],
        json=report,
        guilty_pass=fault["pass"] if fault else None,
        first_fault=_read_step_fault(fault) if fault else None,
        steps=tuple(map(_read_step, report["steps"])),
    )


def _read_function(function: JSON) -> Function:
    def read_fault(fault: JSON) -> Fault:
        ops = tuple(map(Op, fault["ops"], fault["locations"]))
        return Fault(fault["kind"], fault["message"], function["name"], ops, tuple(fault["inputs"]))

    faults = tuple(map(read_fault, function["faults"]))
    return Function(function["name"], function["verdict"], function.get("reason", ""), faults)


def read_verify(report: JSON) -> VerifyResult:
    return VerifyResult(report["verdict"], report, tuple(map(_read_function, report["functions"])))
