"""The compiled search for claims. docs/internals/certificates.md explains it.

A set of cards has the checker's bits, suit by suit, and a card is the index of its bit.
"""
