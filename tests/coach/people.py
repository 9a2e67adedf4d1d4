"""People at a table, played by the rules model. Each is a standard input that reads the coach and answers."""

import re

from klondike import KlondikeError
from klondike.model.cards import DECK
from klondike.model.moves import DRAW
from klondike.model.typed_moves import parse_instruction

_STEP = re.compile(r"(?m)^ +[0-9]+\. (.*?)(?: +\(.*)?$|^(Draw)\.$")


class Person:
    """Does as the coach says, and types only cards that can be seen."""

    def __init__(self, board, capsys):
        self.board, self.capsys = board, capsys
        self.keystrokes, self.seen, self.told = 0, set(), ""

    def readline(self, limit):
        self.told = self.capsys.readouterr().out
        assert set(re.findall(r"\b[2-9ATJQK][CDHS]\b", self.told)) <= self.seen
        for step in self.steps():
            for _ in range(step.times):
                self.board.push(self.board.interpret(step))
        if "of your own" in self.question():
            return ""
        cards = self.cards_asked_for()
        self.seen.update(map(str, cards))
        self.keystrokes += 2 * len(cards)
        return "".join(map(str, cards)).lower() + "\n"

    def question(self):
        return self.told.splitlines()[-1]

    def steps(self):
        return [parse_instruction("".join(step)) for step in _STEP.findall(self.told)]

    def cards_asked_for(self):
        question = self.question()
        if tops := re.search("([0-9]) face-up cards", question):
            return [column[-1] for column in self.board.columns[-int(tops[1]) :]]
        if column := re.search("card in t([1-7])", question):
            return self.board.columns[int(column[1]) - 1][-1:]
        if drawn := re.search("The ([0-9]*) ?cards? drawn", question):
            return self.board.waste[-int(drawn[1] or 1) :]
        assert "Enter" in question
        return []


class ClumsyPerson(Person):
    """Mistypes some cards, and corrects one only on noticing it.

    That is when a card is refused, when a step cannot be played, or now and then by
    chance, in the middle of the advice. ``noticed`` lists how. Every table shown must be the one on the desk.
    """

    def __init__(self, board, capsys, random, slip_rate):
        super().__init__(board, capsys)
        self.random, self.slip_rate = random, slip_rate
        self.typed = {}  # what each card was typed as
        self.noticed, self.steps_played, self.refused = [], 0, None

    def readline(self, limit):
        self.told = self.capsys.readouterr().out
        assert "Take these back" not in self.told and ("is already" in self.told) == bool(self.refused)
        self.check_the_table()
        if self.refused:
            card, self.refused = self.refused, None
            return self.correct(self.real(card), "refused")
        if "How many steps" in self.question():
            return f"{self.steps_played}\n"
        for played, step in enumerate(self.steps()):
            self.steps_played = played
            if self.slips() and step.move != DRAW and self.random.random() < 0.03:
                return self.correct(self.slips()[0], "by chance")
            if not self.play(step):
                return self.correct(self.slips()[0], "in a step")
        self.steps_played = len(self.steps()) or self.steps_played
        if "of your own" in self.question():
            return self.correct(self.slips()[0], "at the end") if self.slips() else ""
        return self.type_a_card()

    def type_a_card(self):
        for card in self.cards_asked_for()[:1]:
            if card in self.typed.values():
                self.refused = card
                return f"{card}\n"
            # Half of the slips are a twin, with which most moves can be played all the same.
            unused = [other for other in DECK if other not in self.typed.values()]
            twins = [other for other in unused if (other.rank, other.is_red) == (card.rank, card.is_red)]
            slips = not self.slips() and self.random.random() < self.slip_rate
            self.typed[card] = self.random.choice(self.random.choice([unused, twins])) if slips else card
            return f"{self.typed[card]}\n"
        return "\n"

    def play(self, step):
        """Moves the card that lies where the coach believes the one named to lie, if the rules allow it."""
        move = step.move._replace(card=step.move.card and self.real(step.move.card))
        try:
            for _ in range(step.times):
                self.board.push(move)
        except KlondikeError:
            return False
        return True

    def slips(self):
        return [card for card, typed in self.typed.items() if typed != card]

    def real(self, typed):
        return next(card for card in self.typed if self.typed[card] == typed)

    def correct(self, card, how):
        self.noticed.append(how)
        slip, self.typed[card] = self.typed[card], card
        return f"fix {slip} {card}\n"

    def check_the_table(self):
        if "\nt1:" not in self.told:
            return
        lines = dict(re.findall(r"(?m)^(t[1-7]|Waste)[^:\n]*:(.*)$", self.told))
        piles = {f"t{index + 1}": self.board.face_up(index) for index in range(7)} | {
            "Waste": self.board.waste
        }
        for name, pile in piles.items():
            assert re.findall("[2-9ATJQK][CDHS]", lines.get(name, "")) == [str(self.typed[c]) for c in pile]
