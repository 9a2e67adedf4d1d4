"""The own player of run 6."""


def choose(view):
    return view.legal_moves()[0]
