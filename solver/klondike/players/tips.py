"""The advice that people give, by number: the game's help shows it, and the ``tips`` player follows it."""

TIPS = {
    1: "Look for useful moves before drawing",
    2: "Send aces and twos up at once, but think before taking them from the waste",
    3: "Send a card up when both cards that could lie on it are home",
    4: "Otherwise be slow to send cards up",
    5: "Prefer moves within the tableau to moves from the waste",
    6: "Prefer moves that turn a card up",
    7: "Turn up a card in the column with the most face down",
    8: "Choose a king's colour by the queens and jacks that are waiting",
    9: "Empty a column only when a king is ready for it",
}
