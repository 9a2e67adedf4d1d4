"""The compiled players. Only ``games`` holds the face-down cards; all else works on a ``View``.

Arithmetic is on integers, or on floats in a fixed order with operations that IEEE 754 defines exactly,
so that every machine makes the same decisions.
"""
