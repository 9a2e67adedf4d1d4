"""The expert: a learned value with expectimax lookahead. docs/internals/players.md has the method.

Arithmetic is on integers, or on floats in a fixed order with operations that IEEE 754 defines exactly,
so that every machine makes the same decisions.
"""
