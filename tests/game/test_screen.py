"""The full screen, through Textual's pilot."""

import asyncio
import functools
import itertools
import random
import re
import time

import pytest
from textual import events
from textual.geometry import Size

import klondike
from game.boards import cards, dead, longest_column, nearly_won, position
from klondike.game.advisers import FairAdviser
from klondike.game.assistant import Assistant, Playback
from klondike.game.fair_hints import fair_hint_texts
from klondike.game.game import Clock
from klondike.game.screen.app import PACE_SECONDS, GameApp
from klondike.game.screen.hand import Hand
from klondike.game.screen.layout import FOUNDATIONS, STOCK, CardLayout, Spot
from klondike.game.screen.looks import BACKS, TABLES, Looks
from klondike.game.screen.painter import Painter
from klondike.game.screen.palette import Depth, Light, Palette, Terminal
from klondike.game.session import Stage
from klondike.game.wording import spoken_move
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE

PILE_KEYS = {WASTE: "w", FOUNDATION: "f"} | {name: name[1] for name in COLUMNS}


def piloted(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


def text_of(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.005)


async def shows(pilot, text):
    await until(lambda: text in text_of(pilot.app))


async def type_ahead(pilot, *keys):
    """Keys in a burst: the pilot's own ``press`` waits for the processor to fall idle after each."""
    for key in keys:
        pilot.app.post_message(events.Key(key, key if len(key) == 1 else None))
    await pilot.pause()


def where(app, pile, card=None):
    area = app.table.card_layout.area_of(Spot(pile, cards(card)[0] if isinstance(card, str) else card))
    return area.x + 1, area.y


def click(app, pile, card=None):
    """Without the pilot's wait, as in ``type_ahead``."""
    event = events.Click(app.table, *where(app, pile, card), 0, 0, 1, False, False, False)
    app.table.post_message(event.stop())


async def drag(pilot, start, end):
    await pilot.mouse_down(offset=start)
    await pilot.mouse_up(offset=end)


@pytest.mark.slow
@piloted
async def test_a_whole_game_from_the_keyboard(sit, winning_line):
    app = GameApp(sit(4))
    async with app.run_test() as pilot:
        keys = [[PILE_KEYS[m.source], PILE_KEYS[m.target]] if m.card else ["space"] for m in winning_line]
        await type_ahead(pilot, *(key for move in keys for key in move))
        await shows(pilot, "You won")
        await pilot.press("t")
        await shows(pilot, "1 played, 1 won")
    assert app.session.game.board.history == winning_line


@pytest.mark.slow
@piloted
async def test_a_whole_game_by_mouse_in_a_low_window(sit, winning_line):
    app = GameApp(sit(4))
    async with app.run_test(size=(120, 20)) as pilot:
        await shows(pilot, "Deal 4")
        for count, move in enumerate(winning_line, 1):
            if app.session.stage is Stage.DECIDED:
                break
            if move.card is None:
                click(app, STOCK)
            else:
                source, target = (
                    move.card.suit if p == FOUNDATION else p for p in (move.source, move.target)
                )
                click(app, source, move.card)
                click(app, target)
            await until(lambda count=count: len(app.session.game.board.history) == count)
            assert app.session.game.board.history[-1] == move
        app.assistant.pace = 0
        await pilot.click(offset=app.table.buttons["finish"].offset)
        await shows(pilot, "You won")


@pytest.mark.slow
@piloted
async def test_drag_double_click_and_refusals(sit):
    board = position(["9S 8H 7C", "TD", "9C"], waste="KH 8S 7S", home="6S 7D 6C 6H")
    app = GameApp(sit(board))
    async with app.run_test() as pilot:
        await drag(pilot, where(app, "t1", "8H"), where(app, "t2"))
        await shows(pilot, "8♥ cannot go on 10♦ in column 2")
        await drag(pilot, where(app, "t1", "8H"), where(app, "t3"))
        await pilot.double_click(offset=where(app, WASTE))
        await pilot.double_click(offset=where(app, "t1"))
        await pilot.click(offset=where(app, WASTE, "KH"))
        await shows(pilot, "Only the top card of the waste")
        await pilot.press("p", "f", "f", "f", "f", "escape", "3", "3")
    history = ["8H t3", "7S foundation", "9S t2", "8S foundation", "7C foundation"]
    assert list(map(str, app.session.game.board.history)) == history


@piloted
async def test_the_cursor_splits_a_run_and_a_card_comes_back(sit):
    app = GameApp(sit(position(["9S 8H 7C", "9C"], home="6S 6D 6C 6H")))
    async with app.run_test() as pilot:
        await pilot.press("right", "up", "enter", "right", "enter", "F", "2")
    assert list(map(str, app.session.game.board.history)) == ["8H t2", "6H t2"]


@pytest.mark.slow
@piloted
async def test_undo_redo_restart_and_new_deal(sit):
    app = GameApp(sit(4))
    session = app.session
    async with app.run_test() as pilot:
        await pilot.press("space", "space", "u", "u", "y")
        assert session.game.move_count == 1
        await pilot.press("r", "escape")
        assert session.game.move_count == 1
        await pilot.press("r", "enter")
        assert (session.game.move_count, session.game.title) == (0, "4")
        await pilot.press("m", "n")
        await shows(pilot, "counts as a loss")
        await pilot.press("enter")
        await shows(pilot, f"Deal {session.game.title} ")
    assert (session.game.started, session.autosave.statistics().lost) == (False, 1)


@pytest.mark.slow
@piloted
async def test_the_key_bar_menu_and_questions_can_be_clicked(sit):
    app = GameApp(sit(4))
    async with app.run_test() as pilot:
        for words in ("24", "Menu", "restart this deal", "Enter Restart"):
            await shows(pilot, words)
            y, line = next((y, line) for y, line in enumerate(text_of(app).split("\n")) if words in line)
            await pilot.click(offset=(line.index(words), y))
        await until(lambda: app.session.game.marks == {"restart"})


@pytest.mark.slow
@piloted
async def test_hint_status_and_show_me(sit):
    app = GameApp(sit(4))
    game, assistant = app.session.game, app.assistant
    async with app.run_test() as pilot:
        await pilot.press("v", "h")
        await shows(pilot, "Hint (sees face-down cards)")
        await shows(pilot, "Winnable (sees face-down cards)")
        await pilot.press("enter", "full_stop")
        await until(lambda: len(game.board.history) == 2)
        await pilot.press("s")
        await until(lambda: len(game.board.history) > 2)
        await pilot.press("space")
        paused_at = len(game.board.history)
        assistant.pace = 0
        await pilot.pause(0.8)
        assert (assistant.playback, len(game.board.history)) == (Playback.PAUSED, paused_at)
        await pilot.press("space")
        await shows(pilot, "You won")


@pytest.mark.slow
@piloted
async def test_the_cards_that_lose_the_game_are_lit(sit):
    app = GameApp(sit(15), ascii_only=True)
    async with app.run_test() as pilot:
        await pilot.press("e")
        await shows(pilot, "<JS> can never leave column 6")
        table = app.table
        lit = table.palette.lit(Light.STUCK, table.palette.back).bgcolor
        for area, _, card, hidden in table.card_layout.cards:
            is_lit = table.canvas.rows[area.y][area.x][1].bgcolor == lit
            assert is_lit == bool(app.assistant.stuck_cards & {card, *hidden})
        assert set(cards("JS TS QD QH")) <= app.assistant.stuck_cards


@pytest.mark.slow
@piloted
async def test_a_reason_covers_the_cards_only_when_asked_for_twice(sit):
    async with GameApp(sit(124), ascii_only=True).run_test(size=(80, 24)) as pilot:
        await pilot.press("e")
        await shows(pilot, "Press E again")
        await pilot.press("e")
        await shows(pilot, "helps.")


@pytest.mark.slow
@piloted
async def test_help_game_over_and_a_resize(sit):
    app = GameApp(sit(dead()), ascii_only=True)
    async with app.run_test() as pilot:
        await shows(pilot, "Game over")
        for keys, text in [
            ("?", "Arrows"),
            ("space", "from ace to king"),
            ("space", "Be slow to send cards up"),
        ]:
            await pilot.press(keys)
            await shows(pilot, text)
            assert text_of(app).isascii()
        await pilot.press("escape")
        await pilot.resize_terminal(30, 8)
        await shows(pilot, "needs a window")
        await pilot.resize_terminal(120, 20)
        await shows(pilot, "Game over")
        assert app.table.card_layout.landscape


@piloted
async def test_keys_and_clicks_while_a_winnable_deal_is_looked_for(sit):
    session = sit(winnable=True)
    session.poll = lambda: None  # the search never ends
    app = GameApp(session)
    async with app.run_test() as pilot:
        await shows(pilot, "Looking for a winnable deal")
        await pilot.click(offset=where(app, "t1"))
        await type_ahead(pilot, "space", "left", "enter", "f", "p", "u", "h", "r", "x", "1")
        await shows(pilot, "Still looking")
        assert (session.game.started, app.table.hand.held) == (False, None)


@pytest.mark.slow
@piloted
async def test_the_new_game_dialog_chooses_rules_and_a_deal_and_remembers_them(sit):
    app = GameApp(sit(4))
    async with app.run_test() as pilot:
        await pilot.press("n")
        await shows(pilot, "from a foundation to a column")
        assert app.screen.query_one("#passes").value == "unlimited"
        await pilot.press("down", "tab", "down", *["tab"] * 6, "x", "enter")
        assert app.screen.query_one("#passes").value == "1"
        await shows(pilot, "'x'")
        await pilot.press("backspace", "7", "enter")
        await shows(pilot, "Deal 7  Draw 1  Pass 1/1")
    app = GameApp(sit(4))
    async with app.run_test(size=(43, 16)) as pilot:
        await pilot.press("n")
        await shows(pilot, "vegas")
        await pilot.press("enter")
    game = app.session.game
    assert (game.start.rules, game.scoring) == (klondike.Rules(draw=1, passes=1), "vegas")


@pytest.mark.slow
@piloted
async def test_a_review_leads_back_to_a_mistake(sit):
    app = GameApp(sit(4), ascii_only=True)
    session, chance = app.session, random.Random(1)
    for _ in range(60):
        session.play(chance.choice(session.game.board.legal_moves()))
    history = session.game.board.history
    async with app.run_test() as pilot:
        await pilot.press("l")
        await shows(pilot, "Next mistake")
        assert text_of(app).isascii()
        lines, first = len(app.screen.review.lines), app.screen.review.mistakes[0]
        assert (app.assistant._fair.progress, app.assistant.review_progress) == ((lines - 1) / lines, None)
        await pilot.press("space")
        await shows(pilot, "mistake 1 of")
        await pilot.press("enter")
        await shows(pilot, "G shows the better line")
        assert session.game.board.history == history[: first.number - 1]
    session.play(first.better[0])
    assert "solver" in session.game.marks


@piloted
async def test_a_review_has_a_progress_bar_until_it_is_called_off(sit, monkeypatch):
    monkeypatch.setattr(FairAdviser, "review", lambda *_: itertools.repeat(None))
    monkeypatch.setattr(FairAdviser, "progress", 0.25)
    app = GameApp(sit(4), ascii_only=True)
    async with app.run_test() as pilot:
        await type_ahead(pilot, "space", "l")
        await shows(pilot, f"Reviewing {'#' * 6}{'.' * 18} 25%")
        await type_ahead(pilot, "escape")
        await until(lambda: "Reviewing" not in text_of(app))


@pytest.mark.parametrize("key", ["enter", "x"])
@piloted
async def test_a_pause_stops_the_clock_and_hides_the_cards(sit, key):
    app, now = GameApp(sit(4)), [0.0]
    app.session.game.clock = Clock(now=lambda: now[0])
    async with app.run_test() as pilot:
        await pilot.press("space", "x")
        await shows(pilot, "Paused")
        now[0] += 100
        assert not re.search("[0-9JQKA][♠♥♦♣]", text_of(app))
        await pilot.press(key)
        await shows(pilot, "4♥")
        now[0] += 5
    assert app.session.game.seconds == 5


@piloted
async def test_faces_and_speed_are_chosen_and_remembered(sit):
    app = GameApp(sit(4))
    async with app.run_test() as pilot:
        await pilot.press("c", "tab", "tab", "up", "tab", "down", "enter")
    app = GameApp(sit(4))
    async with app.run_test() as pilot:
        await shows(pilot, "┗━┫")
    assert len({app.table.palette.face(card, Light.NONE).color for card in cards("2C 2D 2H 2S")}) == 4
    assert app.assistant.pace == PACE_SECONDS / 2


@piloted
async def test_own_looks_are_remembered(sit):
    app = GameApp(sit(nearly_won()))
    async with app.run_test() as pilot:
        await pilot.press("c", "down", "tab")
        await type_ahead(pilot, *"navy red @")
        await shows(pilot, "@@@@")
        await pilot.press("enter")
    app = GameApp(sit(4))
    async with app.run_test() as pilot:
        await shows(pilot, "@@@@")
        await shows(pilot, "◆◇")


def painted(session, size, terminal):
    palette, layout = Palette(terminal, Looks()), CardLayout(Size(*size), session.game.board)
    painter = Painter(Assistant(session, str, 0), Hand(session), palette, layout)
    painter.paint(None, None, [])
    return [painter.canvas.strip(y).text for y in range(size[1])], palette, layout


@pytest.mark.parametrize("size", [(80, 24), (120, 20), (80, 18), (43, 24), (100, 40), (200, 60), (160, 26)])
@pytest.mark.parametrize("terminal", [Terminal(), Terminal(Depth.NO_COLOUR, ascii=True)])
def test_the_longest_column_and_the_fan_can_be_read_and_clicked(sit, size, terminal):
    board = longest_column()
    lines, palette, layout = painted(sit(board), size, terminal)
    for pile, card in [("t7", card) for card in board.face_up(6)] + [(WASTE, card) for card in board.waste]:
        area = layout.area_of(Spot(pile, card))
        assert palette.name(card) in lines[area.y][area.x : area.right]
        assert layout.spot_at(area.offset) == (pile, card)
    assert "".join(lines).isascii() == terminal.ascii


@pytest.mark.parametrize("size", [(80, 24), (120, 20), (43, 16), (200, 60)])
@pytest.mark.parametrize("draw", [4, 7, 24])
def test_every_card_of_a_draw_is_shown(sit, size, draw):
    session = sit(klondike.deal(4, klondike.Rules(draw=draw)))
    session.play(DRAW)
    lines, palette, layout = painted(session, size, Terminal())
    assert all(palette.name(card) in "\n".join(lines) for card in session.game.board.waste)
    fan = [placed.area for placed in layout.cards if placed.pile == WASTE]
    assert not any(area.overlaps(layout.places[pile]) for area in fan for pile in (*FOUNDATIONS, *COLUMNS))


def test_the_piles_lie_where_players_expect():
    board = klondike.deal(4)
    usual, low = (CardLayout(Size(*size), board).places for size in [(80, 24), (120, 20)])
    assert usual[STOCK].x == usual["t1"].x < usual[WASTE].x < usual[FOUNDATIONS[0]].x
    assert all(usual[pile].bottom < usual["t1"].y for pile in (STOCK, WASTE, *FOUNDATIONS))
    assert low[STOCK].right < low["t1"].x and all(low["t7"].right < low[suit].x for suit in FOUNDATIONS)


@piloted
async def test_a_long_hint_is_cut_to_the_rows_below_the_cards(sit):
    session, advice = sit(longest_column()), klondike.Advice([DRAW, DRAW, RECYCLE] * 9, 0.5, 20)
    app = GameApp(session, ascii_only=True)
    async with app.run_test(size=(80, 24)) as pilot:
        table = text_of(app).splitlines()[1:22]
        few = position(["KS"], stock="KH QH JH TH", home="QS 9H KD KC")
        text, *shorter = fair_hint_texts(few, advice, False, spoken_move)
        session.say(text, shorter=shorter)
        await shows(pilot, "more steps")
        assert text_of(app).splitlines()[1:22] == table


def test_no_window_is_too_odd_to_paint(sit):
    session = sit(longest_column())
    for width in (1, 42, 43, 60, 61, 79):
        for height in (1, 15, 16, 17, 23):
            assert {len(line) for line in painted(session, (width, height), Terminal())[0]} == {width}


@pytest.mark.parametrize("depth", Depth)
def test_red_differs_from_black_and_every_back_from_every_table(depth):
    for back in BACKS:
        for table in TABLES:
            palette = Palette(Terminal(depth, ascii=True), Looks(back, table))
            for light in Light:
                red, black = (palette.name_style(card, light) for card in cards("7H 7S"))
                assert red != black
            if depth is Depth.NO_COLOUR:
                assert all(colour.is_default for colour in (red.color, red.bgcolor, palette.table.bgcolor))
            else:
                assert palette.back.bgcolor != palette.table.bgcolor


@pytest.mark.slow
@piloted
async def test_the_new_game_dialog_takes_the_rules_of_a_numbers_program(sit):
    app = GameApp(sit(4))
    async with app.run_test() as pilot:
        await pilot.press("n", *["tab"] * 7, *"kpat:7")
        assert app.screen.query_one("#draw").value == "1"
        await pilot.press("enter")
        assert app.session.game.start.rules == klondike.Rules(draw=1)
        await pilot.press("n")
        assert app.screen.query_one("#draw").value == "3"
        await pilot.press(*["tab"] * 7, *"kpat:7", *["shift+tab"] * 7, "down", "enter")
        assert app.session.game.start.rules == klondike.Rules(worry_back=False)
