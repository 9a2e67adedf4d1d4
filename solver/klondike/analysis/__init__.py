"""From a verdict to an answer that a person can use: short moves, or a reason."""

from klondike.analysis.certificates.writing import check_certificate
from klondike.analysis.result import Interrupted, Result
from klondike.analysis.shortening import tidy
from klondike.analysis.solving import solve

__all__ = ["Interrupted", "Result", "check_certificate", "solve", "tidy"]
