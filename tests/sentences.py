"""Reads a reason as a player would, and tests each sentence against the rules and some later positions."""

import re

from klondike import Card
from klondike.model.cards import DECK
from klondike.model.moves import COLUMNS

CARD = r"[2-9TJQKA][CDHS]"
CARDS = rf"{CARD}(?:(?:,| and| or)? {CARD})*"
PLACES = rf"(?:{CARDS} or an empty column|{CARDS}|an empty column|a column, which these rules forbid)"
NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven"]

# These follow from the loss itself, or are tested with the keys of the JSON.
OF_ANY_LOSS = re.compile(
    r"Cards in <> are face down|Dead end|Nothing else helps|No other move or order helps"
    rf"|Whatever is played, some card gets stuck|Moving {CARDS} is not enough"
    r"|The whole proof is too long to tell here|To get it, run klondike solve with --certificate FILE"
    r"|It is lost whatever the order of the .*|With the .* in another order, it could be won"
    r"|As the cards lie, it could be won .*"
)


def cards_in(text):
    return [Card.parse(name) for name in re.findall(rf"\b{CARD}\b", text or "")]


class Reader:
    """``later`` are positions that can follow from ``board``: all of them, or a sample."""

    def __init__(self, board, later):
        self.board, self.later = board, later
        self.case = []  # the cards that have moved in the case that is being told
        self.forms = set()

    def read(self, text):
        hidden = {
            card
            for column, down in zip(self.board.columns, self.board.face_down, strict=True)
            for card in column[:down]
        }
        for mark, name in re.findall(rf"(<?)\b({CARD})\b", text):
            assert bool(mark) == (Card.parse(name) in hidden), name
        assert not re.search(rf"<{CARD}>", text) or "Cards in <> are face down." in text
        for sentence in re.sub(rf"<({CARD})>", r"\1", text).replace("\n", " ").removesuffix(".").split(". "):
            try:
                self.sentence(self.without_places(sentence))
            except AssertionError as error:
                raise AssertionError(f"{sentence!r} in:\n{text}\n{self.board}") from error

    def without_places(self, sentence):
        for found in re.finditer(rf"(?:({CARD}) (?:or|and) )?({CARD}) \((both )?(?:in )?(.*?)\)", sentence):
            for card in cards_in(found[0].partition("(")[0] if found[3] else found[2]):
                if found[4].startswith("under "):
                    clause = sentence[: found.start()].rpartition(":")[2]
                    self.lies_under(card, (cards_in(found[4]) or cards_in(clause))[0])
                else:
                    assert self.place_of(card) == found[4]
        return re.sub(r" \(.*?\)", "", sentence)

    def sentence(self, text):
        if OF_ANY_LOSS.fullmatch(text):
            return
        for pattern, check in FORMS.items():
            if found := re.fullmatch(pattern, text):
                self.forms.add(check.__name__)
                return check(self, *found.groups())
        raise AssertionError("no such form")

    def place_of(self, card):
        board = self.board
        piles = [*zip(COLUMNS, board.columns, strict=True), ("stock", board.stock), ("waste", board.waste)]
        return next((name for name, pile in piles if card in pile), "home")

    def down_to(self, card):
        column = self.board.columns[COLUMNS.index(self.place_of(card))]
        return column[: column.index(card) + 1]

    def parents(self, card):
        return {parent for parent in DECK if self.board.rules.may_lie_on(card, parent)}

    def lies_under(self, card, top):
        assert card in self.down_to(top)[:-1]

    def are_all_places(self, cards, places):
        for card in cards:
            assert set(cards_in(places)) == self.parents(card)
            assert ("empty column" in places) == self.board.rules.may_enter_empty_column(card)

    def never_leaves(self, name, column=None):
        pile = self.down_to(card := Card.parse(name))
        assert column in (None, self.place_of(card))
        index = COLUMNS.index(self.place_of(card))
        assert all(board.columns[index][: len(pile)] == pile for board in self.later)

    def never_move(self, text):
        for name, column in re.findall(rf"({CARD}) in (t\d)", text):
            self.never_leaves(name, column)

    def goes_only(self, name, places, lower):
        self.are_all_places([Card.parse(name)], places)
        if lower:
            self.waits(name, lower)

    def waits(self, name, lower):
        card, before = Card.parse(name), Card.parse(lower)
        assert before.suit == card.suit and before.rank < card.rank
        self.not_home(lower)

    def not_home(self, names):
        assert self.case or all(self.place_of(card) != "home" for card in cards_in(names))

    def need(self, subjects, rest):
        cards = cards_in(subjects)
        for verb, places in re.findall(rf"(needs?(?: both)?) ({PLACES})", rest):
            cards = cards[-1:] if verb == "needs" else cards
            assert "both" not in verb or len(set(cards)) == len(cards_in(places)) == 2
            self.are_all_places(cards, places)
            cards = cards_in(places)

    def cannot_share(self, rivals, shared, others):
        assert len(cards_in(rivals)) > len(cards_in(shared))
        self.are_all_places(cards_in(rivals), f"{shared} {others}")

    def holds(self, name, held, others):
        if others:
            self.are_all_places(cards_in(held), f"{name} {others}")
        assert all(Card.parse(name) in self.parents(card) for card in cards_in(held))

    def in_any_order(self, fact):
        assert not re.match("no draw|the waste|the foundations", fact)  # those hold only in their cases
        self.sentence(fact[0].upper() + fact[1:])

    def columns_left(self, holders, number):
        taken = {self.place_of(card) for card in cards_in(holders)}
        assert taken <= set(COLUMNS) and NUMBERS.index(number or "no") == len(COLUMNS) - len(taken)

    def cannot_return(self, name, higher):
        card = Card.parse(name)
        assert higher or not self.board.rules.worry_back
        assert all(other.suit == card.suit and other.rank > card.rank for other in cards_in(higher))

    def out_of_reach(self, cards, keys):
        order, out, keys = self.board.stock_order(), cards_in(cards), cards_in(keys)
        span = order[: max(map(order.index, out + keys)) + 1]
        span += [card for card in self.case if card in order]
        assert set(out).isdisjoint(keys)
        for board in self.later:
            moves = board.history[len(self.board.history) :]
            taken = [move.card for move in moves if move.source == "waste" and move.card in span]
            if taken == [card for card in dict.fromkeys(self.case) if card in span]:
                assert not board.waste or board.waste[-1] not in out

    def next_top(self, name, outcome):
        top, *buried = cards_in(outcome)
        self.lies_under(top, Card.parse(name))
        assert buried or outcome.endswith(self.place_of(top))
        for card in buried:
            self.lies_under(card, top)

    def suppose(self, then, earlier, name, target, outcome, fact):
        card = Card.parse(name)
        self.case = [*(self.case if then else cards_in(earlier)), card]
        assert set(cards_in(target)) <= self.parents(card)
        assert "column" not in target or self.board.rules.may_enter_empty_column(card)
        if cards_in(outcome):
            self.next_top(name, outcome)
        if fact:
            self.sentence(fact[0].upper() + fact[1:])


FORMS = {
    rf"({CARD}) can never leave (t\d)": Reader.never_leaves,
    rf"So nothing can free ({CARD})": Reader.never_leaves,
    r"However the game is played, (.*) can never move": Reader.never_move,
    r"In other orders, (.*)": Reader.in_any_order,
    rf"({CARD}) can go only ((?:onto {CARDS}, or )?(?:into an empty column, or )?)home(?: after ({CARD}))?": (
        Reader.goes_only
    ),
    rf"({CARD}) cannot go home before ({CARD})": Reader.waits,
    rf"The foundations must wait for ({CARDS})": Reader.not_home,
    rf"({CARDS}) (needs?(?: both)? {PLACES}(?:, which needs?(?: both)? {PLACES})*)": Reader.need,
    rf"({CARDS}) cannot share ({CARDS}): one needs ({PLACES})": Reader.cannot_share,
    rf"({CARD}) cannot go home while it holds ({CARDS})(?:, which could move only to (.*))?": Reader.holds,
    rf"(?:While ({CARDS}) stays?, )?(?:no column is empty|{CARDS} have just (\w+) columns? to share)": (
        Reader.columns_left
    ),
    rf"Once home, ({CARD}) cannot come back(?: while ({CARDS}) is there too)?": Reader.cannot_return,
    rf"(?:No draw ends on|The waste cannot show) (?:any of )?({CARDS}) "
    rf"until (?:one of )?({CARDS}) is taken": Reader.out_of_reach,
    rf"Under ({CARD}), ({CARD} still (?:blocks t\d|buries {CARDS}))": Reader.next_top,
    rf"If(?:( then)|, after ({CARDS}),)? ({CARD}) goes "
    rf"(home|(?:onto {CARDS})?(?: or )?(?:into an empty column)?)"
    rf"(?:, ({CARD} still (?:blocks t\d|buries {CARDS})|that is not enough)|: (.*))": Reader.suppose,
}
