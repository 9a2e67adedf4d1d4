"""The checker of certificates, which prove that a position is lost.

It is plain Python, and shares nothing with the engines. docs/certificates.md gives the format, and the
argument for each lemma that the checker trusts.
"""
