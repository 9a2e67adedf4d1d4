import dataclasses
import itertools
import random
from collections import Counter
from pathlib import Path

import pytest

import klondike
from brute_force import TooLarge, can_win
from cramped import VARIANTS, cramped_position
from klondike import Board, NotProvedError, Rules, UnreadableError, check_certificate
from klondike.analysis.budget import Budget
from klondike.analysis.certificates import writing as certificates
from klondike.model.limits import Limits
from klondike.proof import certificate, claims
from klondike.proof.certificate import Certificate, NumberedClaim, position_text
from klondike.proof.claims import ALL_CARDS, Premise, each
from positions import late_position

LOSING_MOVES = str(Path(__file__).parent.parent / "reference" / "formats" / "deal-4-moves.txt")
LOST_DEALS = [15, 22, 29, 31, 33]


def certify(board):
    return certificates.certify(board, Budget(Limits())).text


def is_accepted(board, found):
    """Offer claims for ``board`` under a header that fits it, each with all the others as its hints."""
    lines = [NumberedClaim(number, claim, range(len(found))) for number, claim in enumerate(found)]
    text = certificate.write(Certificate(board.rules, position_text(board), lines))
    try:
        check_certificate(board, "\n".join(text))
    except NotProvedError:
        return False
    return True


def claims_of(text):
    return [line.claim for line in certificate.read(text.splitlines()).lines]


def is_winnable(board):
    return klondike.solve(board, verdict_only=True).verdict == "winnable"


def mutated(claim, chance):
    """The claim with a card in another set, or another reach or number of recycles."""
    card = 1 << chance.randrange(52)
    sets = [cards & ~card for cards in claim[:6]]
    sets[chance.randrange(6)] |= card
    reach = chance.choice([claim.reach, claim.reach, 0, ALL_CARDS]) & sets[1]
    return claims.Claim(*sets, reach, chance.choice([claim.recycles] * 4 + [0, 1]))


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
def test_exactly_the_lost_positions_have_a_certificate(build, spaces):
    found = Counter()
    for seed in range(30):
        board = cramped_position(seed, build, spaces)
        try:
            is_won = can_win(board, 100)
        except TooLarge:
            continue
        assert (certify(board) is None) == is_won, seed
        found[is_won] += 1
    assert min(found[True], found[False]) >= 1


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(draw=1, worry_back=False),
        Rules(draw=1, passes=2),
        Rules(draw=13),
        Rules(draw=7, passes=2),
        Rules(build="same-suit"),
        Rules(build="same-suit", spaces="any"),
        Rules(draw=7, spaces="none"),
    ],
    ids=str,
)
def test_lost_deals_are_certified(rules):
    results = (
        klondike.solve(klondike.deal(n, rules), verdict_only=True, certificate=True) for n in range(14, 200)
    )
    for result in itertools.islice((result for result in results if result.verdict == "unwinnable"), 3):
        assert check_certificate(klondike.deal(result.deal, rules), result.certificate) >= 1


@pytest.mark.parametrize(
    ("number", "rules"), [(3, Rules(draw=1, passes=1)), (4, Rules(passes=3)), (7285, Rules(draw=1))], ids=str
)
def test_the_writer_needs_few_positions(number, rules):
    """Each takes thousands without gaps in the stock, patience with the rungs, or the floating rungs."""
    assert certificates.certify(klondike.deal(number, rules), Budget(Limits(max_nodes=1000))).text


def test_a_proof_is_refused_for_winnable_neighbours():
    offered = Counter()
    for number in LOST_DEALS:
        found, chance = claims_of(certify(klondike.deal(number))), random.Random(number)
        assert is_accepted(klondike.deal(number), found)
        for _ in range(25):
            deck = klondike.decks([number])[0]
            first, second = chance.sample(range(52), 2)
            deck[[first, second]] = deck[[second, first]]
            if is_winnable(board := Board.from_deck(deck)):
                assert not is_accepted(board, found)
                offered["swap"] += 1
        for kinder in (Rules(draw=1), Rules(draw=2), Rules(build="any-suit"), Rules(spaces="any")):
            if is_winnable(board := klondike.deal(number, kinder)):
                assert not is_accepted(board, found)
                offered["rules"] += 1
    assert min(offered["swap"], offered["rules"]) >= 8


@pytest.mark.parametrize(("number", "harsher"), [(82, Rules(worry_back=False)), (4, Rules(passes=1))])
def test_a_proof_under_harsher_rules_is_refused_however_it_is_mutated(number, harsher):
    found, board, chance = (
        claims_of(certify(klondike.deal(number, harsher))),
        klondike.deal(number),
        random.Random(1),
    )
    assert is_winnable(board)
    assert not is_accepted(board, found)
    found = [claim._replace(recycles=float("inf")) for claim in found]
    for _ in range(30):
        assert not is_accepted(board, [mutated(c, chance) if chance.random() < 0.2 else c for c in found])


def test_a_proof_for_one_pass_is_refused_for_two():
    found = claims_of(certify(klondike.deal(4, Rules(draw=1, passes=1))))
    board = klondike.deal(4, Rules(draw=1, passes=2))
    assert is_winnable(board)
    for recycles in ([1], [0, 1]):
        assert not is_accepted(board, [claim._replace(recycles=left) for claim in found for left in recycles])


def test_invented_claims_prove_no_winnable_position():
    refused = 0
    for seed in range(10):
        chance = random.Random(seed)
        board = late_position(seed, Rules(draw=1 + seed % 3, worry_back=seed % 4 > 0), (8, 14))
        if not is_winnable(board):
            continue
        # From the exact start to the claim that covers everything, with a card more afloat each time.
        claim = Premise(board).claim
        ladder = [claim]
        for card in chance.sample(list(each(ALL_CARDS)), 52):
            claim = claims.Claim(
                *(cards & ~card for cards in claim[:5]), claim.floating | card, 0, claim.recycles
            )
            ladder.append(claim)
        for invented in [[], ladder, ladder[:-1], *([claim] for claim in ladder[::8])]:
            assert not is_accepted(board, invented)
            assert not is_accepted(board, [*invented, *(mutated(claim, chance) for claim in invented)])
            refused += 1
    assert refused >= 50


@pytest.mark.parametrize(("letter", "suit"), [("n", 2), ("s", 2), ("p", 1)])  # AH is in a pile, AD is not
def test_a_card_where_it_never_was_is_refused(letter, suit):
    letters = "".join((letter if index == suit else ".") + "." * 12 + " " for index in range(4))
    text = certify(klondike.deal(22)).replace("\n1 ", f"\n99 {letters}any : 99\n1 ")
    with pytest.raises(NotProvedError, match="claim 99 has a card"):
        check_certificate(klondike.deal(22), text)


def test_a_missing_claim_is_named_by_the_move_that_escapes(cli):
    assert cli("solve 22 --certificate proof").status == 0
    lines = Path("proof").read_text(encoding="utf-8").splitlines()
    outcome = cli("verify 22 --certificate -", typed="\n".join(lines[:-1]))
    assert outcome.status == 1
    assert "from claim " in outcome.out
    assert " escapes." in outcome.out
    assert "no claim covers" in cli("verify 22 --certificate -", typed="\n".join(lines[:3])).out


def test_no_claims_prove_nothing():
    for number in (2, 15):  # a won deal, and one that the closure settles
        assert not is_accepted(klondike.deal(number), [])


def test_the_commands_agree_on_a_game_in_progress(cli):
    position = ["4", "--after", LOSING_MOVES, "--certificate", "proof"]
    assert cli(["solve", *position, "--json"]).json["verdict"] == "unwinnable"
    assert "Verified: the game is unwinnable" in cli(["verify", *position]).out
    assert "another position" in cli("verify 4 --certificate proof").out
    assert "--certificate FILE" in cli("verify 22 proof").err
    assert cli(["verify", *position, "--draw", "1"]).status in (1, 2)


def test_the_rules_are_never_taken_from_the_certificate(cli):
    assert cli("solve 82 --no-worry-back --certificate proof").status == 0
    assert cli("verify 82 --no-worry-back --certificate proof").status == 0
    outcome = cli("verify 82 --certificate proof")
    assert (outcome.status, "for other rules" in outcome.out) == (1, True)


def test_a_reason_offers_no_certificate_to_one_who_has_just_asked(cli):
    assert "--certificate" in cli("solve 131").out
    written = cli("solve 131 --certificate proof")
    assert "too long to tell" in written.out and "--certificate" not in written.out
    nodes = cli("solve 131 --json").json["nodes"]
    stopped = cli(f"solve 131 --certificate other --max-nodes {nodes + 2}")
    assert "left no room" in stopped.out and "--certificate" not in stopped.out


def test_no_file_is_written_for_a_win_or_past_a_limit(cli):
    assert cli("solve 2 --certificate proof").status == 0
    nodes = cli("solve 22 --json").json["nodes"]
    outcome = cli(f"solve 22 --certificate proof --max-nodes {nodes + 2}")
    assert (outcome.status, "--max-nodes" in outcome.err) == (3, True)
    assert not Path("proof").exists()


@pytest.mark.parametrize(
    "line",
    [
        "verify 22",
        "verify 22 proof --certificate proof",
        "verify 22 --certificate missing",
        "verify - --certificate -",
        "solve 22 --certificate -",
        "solve 22 --certificate no/such/folder",
        "solve proof --certificate proof",
    ],
)
def test_bad_arguments_get_one_line(cli, line):
    Path("proof").write_text(str(klondike.deal(22)), encoding="utf-8")
    outcome = cli(line)
    assert (outcome.status, outcome.out, len(outcome.err.splitlines())) == (2, "", 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("klondike certificate 1", "", "no certificate"),
        ("certificate 1", "certificate 2", "cannot read"),
        ("rules:", "", "second and third"),
        ("draw 3", "draw some", "not a rule"),
        ("\n1 ", "\n1 x", "line 4 is not a claim"),
        ("\n1 ", f"\n1 {'............. ' * 4}any :\n1 ", "two different claims"),
        ("any :", "any :" + " 1" * 501, "more than 500 hints"),
    ],
)
def test_a_damaged_file_is_unreadable(old, new, message):
    with pytest.raises(UnreadableError, match=message):
        check_certificate(klondike.deal(15), certify(klondike.deal(15)).replace(old, new))


def test_a_file_is_read_however_it_was_saved(tmp_path):
    board, text = klondike.deal(22), certify(klondike.deal(22))
    first, second, third, *lines = text.upper().splitlines()
    retyped = "\r\n".join(["# a note", first, second, "", third, *reversed(lines)]).replace(" :", ":\t")
    (tmp_path / "proof").write_bytes(retyped.encode("utf-16"))
    assert check_certificate(board, tmp_path / "proof") == check_certificate(board, text) == len(lines)


def test_reading_ends_at_the_first_claim_over_a_million():
    *heading, claim = certify(klondike.deal(15)).splitlines()[:4]
    lines = itertools.chain(heading, itertools.repeat(claim, 1_000_001), ["one more"])
    with pytest.raises(UnreadableError, match="more than 1,000,000 claims"):
        certificate.read(lines)
    assert list(lines) == ["one more"]


def test_a_file_that_is_too_large_is_refused_unread(tmp_path):
    with (tmp_path / "proof").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(UnreadableError, match="is over 200 MB"):
        check_certificate(klondike.deal(15), tmp_path / "proof")


def test_a_move_with_too_many_supplies_is_not_followed():
    start = Premise(klondike.deal(1, Rules(build="any-suit", spaces="none")))
    ace = 1  # its parents, and theirs, are all in reserve, and no king has a place
    claim = claims.Claim(0, 0, ace, 0, ALL_CARDS & ~ace, 0, 0, float("inf"))
    with pytest.raises(NotProvedError, match="over 5,000 supplies"):
        certificate.check_claims(start, [NumberedClaim(1, claim, [1]), NumberedClaim(2, start.claim, [])])


@pytest.mark.parametrize(("limit", "value"), [("memory", 16), ("timeout", 0.2)])
def test_a_limit_stops_the_writer(limit, value):
    assert certificates.certify(klondike.deal(8846), Budget(Limits(**{limit: value}))) == (None, limit)


def test_every_rule_is_declared():
    assert set(certificate.SUPPORTED_RULES.values) == {field.name for field in dataclasses.fields(Rules)}
