"""The commands of the full screen: the one table behind its keys, key bar, menu and help."""

from typing import NamedTuple

from klondike.game.wording import PEEKS


class Command(NamedTuple):
    keys: str  # as Textual binds them
    cap: str  # as they are shown
    label: str
    meaning: str


COMMANDS = {
    "draw": Command("space,d", "Space", "Draw", "draw, or turn the waste over"),
    "undo": Command("u,z,ctrl+z,backspace", "U", "Undo", "undo"),
    "redo": Command("y,ctrl+y", "Y", "Redo", "redo"),
    "hint": Command("h", "H", "Hint", f"hint on a winning line ({PEEKS})"),
    "fair_hint": Command("g", "G", "Fair hint", "fair hint: a good plan, blind to the face-down cards"),
    "status": Command("v", "V", "Winnable?", f"winnable? on or off ({PEEKS})"),
    "go_back": Command("b", "B", "Back", f"back to the last winnable position ({PEEKS})"),
    "explain": Command("e", "E", "Why?", f"explain why the game is lost ({PEEKS})"),
    "review": Command("l", "L", "Review", "look back: the mistakes and the luck of this game"),
    "show": Command("s", "S", "Show me", f"show me the solution, or pause it ({PEEKS})"),
    "step": Command("full_stop", ".", "Step", f"step: one move of the solution ({PEEKS})"),
    "finish": Command("a", "A", "Finish", "finish, once nothing is left to decide"),
    "pause": Command("x,pause", "X", "Pause", "pause: stop the clock and hide the cards"),
    "restart": Command("r", "R", "Restart", "restart this deal"),
    "new_deal": Command("n", "N", "New", "new game, with a choice of rules and deal"),
    "statistics": Command("t", "T", "Stats", "statistics and high scores"),
    "looks": Command("c", "C", "Looks", "choose the cards, the table and the speed of show me"),
    "help": Command("question_mark,f1", "?", "Help", "keys, rules and tips"),
    "quit": Command("q", "Q", "Quit", "quit; klondike play --resume brings the game back"),
    "menu": Command("m", "M", "Menu", "menu of these commands"),
    "cancel": Command("escape", "Esc", "Stop", "put the cards back, or stop the solver"),
}

MOVING_CARDS = (
    ("1-7 W F", "pick up from a column, the waste or a foundation; then press"),
    ("", "where it goes. The same key twice sends it to its proper place"),
    ("Arrows", "move the cursor; Enter picks up and puts down, or plays a hint"),
    ("P", "send the held, pointed or waste card to its proper place"),
    ("Mouse", "click a card and then a pile, or drag it. Double click to send"),
)
