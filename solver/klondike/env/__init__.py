"""Klondike for Gymnasium. Importing this registers ``Klondike-v0``; docs/environment.md describes it."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'the environment needs Gymnasium: run pip install ".[rl]" in a clone', name=error.name
    ) from error

from klondike.env.arguments import SUPPORTED_RULES, moves_for
from klondike.env.single import KlondikeEnv
from klondike.env.vector import KlondikeVectorEnv

__all__ = ["SUPPORTED_RULES", "KlondikeEnv", "KlondikeVectorEnv", "moves_for"]

gymnasium.register(
    "Klondike-v0", entry_point="klondike.env:KlondikeEnv", vector_entry_point="klondike.env:KlondikeVectorEnv"
)
