"""The player's hand on the table: the cursor, the cards picked up, and the moves that they come to."""

from klondike.errors import IllegalMoveError
from klondike.game.screen.layout import FOUNDATIONS, STOCK, CardLayout, Spot
from klondike.game.session import Session
from klondike.game.shortcuts import proper_move, stock_move
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import COLUMNS, FOUNDATION, WASTE


class Hand:
    """Turns clicks and keys into moves.

    ``held`` names a card, or just a pile, from which the move takes as much as its target accepts.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self.held: Spot | None = None
        self.cursor: Spot | None = None  # shown from the first arrow key

    @property
    def _board(self) -> Board:
        return self._session.game.board

    def held_cards(self) -> list[Card]:
        return self.cards_at(self.held) if self.held else []

    def cards_at(self, spot: Spot) -> list[Card]:
        """What comes along when ``spot`` is picked up."""
        cards = self._free_cards(spot.pile)
        return cards[cards.index(spot.card) :] if spot.card in cards else cards

    def touch(self, spot: Spot) -> None:
        """A click: draw, pick up, put down, or let go."""
        held, self.held = self.held, None
        if spot.pile == STOCK:
            self._session.play(stock_move(self._board))
        elif held and held.pile != spot.pile:
            self.drop(held, spot.pile)
        elif held != spot:
            self._pick_up(spot)

    def press(self, spot: Spot) -> None:
        """A key: as a click, but a second press on the same pile sends its card to the proper place."""
        if self.held and self.held.pile == spot.pile:
            self.send(self.held if spot.card is None else spot)
        else:
            self.touch(spot)

    def press_foundations(self) -> None:
        """Put the held card on its foundation, or else pick up each foundation's card in turn."""
        if self.held and self.held.pile not in FOUNDATIONS:
            self.touch(Spot(FOUNDATIONS[0]))
            return
        piles = [suit for suit in FOUNDATIONS if self._board.foundations[suit]]
        if not piles:
            raise IllegalMoveError("the foundations are empty; choose a card first, then F sends it there")
        self._pick_up(Spot(piles[(piles.index(self.held.pile) + 1) % len(piles) if self.held else 0]))

    def send(self, spot: Spot) -> None:
        self.held = None
        self._pick_up(spot)
        cards, self.held = self.held_cards(), None
        self._session.play(proper_move(self._board, cards[:1] if spot.card else cards))

    def drop(self, spot: Spot, pile: str) -> None:
        self.held = None
        if pile == spot.pile or (pile in FOUNDATIONS and spot.pile in FOUNDATIONS):
            return
        if pile in (STOCK, WASTE):
            raise IllegalMoveError(f"no card can be put on the {pile}")
        target = FOUNDATION if pile in FOUNDATIONS else pile
        cards = self.cards_at(spot)
        if spot.card:
            cards = cards[:1]
        elif spot.pile in FOUNDATIONS:
            cards += [card for suit in FOUNDATIONS for card in self._free_cards(suit)]
        elif target == FOUNDATION:
            cards = cards[-1:]
        moves = [self._board.move_of(card, target) for card in cards]
        legal = self._board.legal_moves()
        self._session.play(next((move for move in moves if move in legal), moves[0]))

    def move_cursor(self, layout: CardLayout, across: int, down: int) -> None:
        if self.cursor is None:
            self._point_at(self.held.pile if self.held else COLUMNS[0])
            return
        pile, card = self.cursor
        row = next(row for row in layout.rows if pile in row)
        run = self._free_cards(pile)
        if across:
            self._point_at(row[(row.index(pile) + across) % len(row)])
        elif card in run and not self.held and 0 <= run.index(card) + down < len(run):
            self.cursor = Spot(pile, run[run.index(card) + down])
        elif 0 <= (next_row := layout.rows.index(row) + down) < len(layout.rows):
            x = layout.places[pile].x
            self._point_at(min(layout.rows[next_row], key=lambda other: abs(layout.places[other].x - x)))
        elif layout.landscape and pile not in COLUMNS:
            x = layout.places[pile].x
            self._point_at(next(other for other in row if other != pile and layout.places[other].x == x))

    def let_go(self) -> None:
        """Call when the position has changed."""
        self.held = None
        if self.cursor:
            self._point_at(self.cursor.pile)

    def _point_at(self, pile: str) -> None:
        cards = self._free_cards(pile)
        self.cursor = Spot(pile, cards[-1] if cards else None)

    def _pick_up(self, spot: Spot) -> None:
        self._session.require_cards()
        cards = self._free_cards(spot.pile)
        if not cards:
            place = "the waste" if spot.pile == WASTE else "that pile"
            raise IllegalMoveError("draw to reach the stock" if spot.pile == STOCK else f"{place} is empty")
        if spot.card and spot.card not in cards:
            raise IllegalMoveError(f"only the top card of the waste, {cards[-1]}, can be played")
        self.held = spot

    def _free_cards(self, pile: str) -> list[Card]:
        if pile in COLUMNS:
            return self._board.face_up(COLUMNS.index(pile))
        if pile in FOUNDATIONS:
            return [Card(height, pile)] if (height := self._board.foundations[pile]) else []
        return self._board.waste[-1:] if pile == WASTE else []
