"""Weir's checker for test suites: `assert weir.check("model.mlir", flags)`."""

from ._results import CheckResult, Fault, Function, Op, Step, Verdict, VerifyResult
from ._tools import WeirError, check, verify

__all__ = [
    "CheckResult",
    "Fault",
    "Function",
    "Op",
    "Step",
    "Verdict",
    "VerifyResult",
    "WeirError",
    "check",
    "verify",
]
