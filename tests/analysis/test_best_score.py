"""Short moves under other building rules, and for the best score."""

import pytest

import klondike
from brute_force import TooLarge
from cramped import VARIANTS, cramped_position
from exhaustive import reachable
from klondike import Rules


def home_after(board, moves):
    """The cards at home after ``moves``, or -1 if one is illegal."""
    board = board.copy()
    try:
        for move in moves:
            board.push(move)
    except klondike.IllegalMoveError:
        return -1
    return len(board.home_cards())


def assert_tidy(board, moves, home):
    assert home_after(board, moves) == home
    assert all(home_after(board, moves[:index] + moves[index + 1 :]) < home for index in range(len(moves)))


@pytest.mark.parametrize(("build", "spaces"), [pair for pair in VARIANTS if pair != ("alternate", "kings")])
def test_a_win_has_no_needless_move_under_any_rules(build, spaces):
    boards = (cramped_position(seed, build, spaces) for seed in range(200))
    board = next(board for board in boards if klondike.solve(board, verdict_only=True).moves)
    result = klondike.solve(board)
    assert_tidy(board, result.moves, 52)
    assert result.lower_bound <= result.length
    assert klondike.solve(board, shortest=True).shortest


@pytest.mark.parametrize("rules", [Rules(spaces="any"), Rules(draw=1, build="any-suit")], ids=str)
def test_a_whole_deal_is_tidied(rules):
    board = klondike.deal(3, rules)
    result = klondike.solve(board)
    assert_tidy(board, result.moves, 52)
    assert result.length < klondike.solve(board, verdict_only=True).length


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
def test_the_best_score_is_that_of_a_search_without_pruning(build, spaces):
    compared = 0
    for seed in range(30):
        board = cramped_position(seed, build, spaces)
        result = klondike.solve(board, best_score=True, verdict_only=True)
        if result.verdict == "winnable":
            assert (result.most_home, result.most_home_proven, result.vegas_score) == (52, True, 208)
            continue
        try:
            expected = max(len(later.home_cards()) for later in reachable(board, 150))
        except TooLarge:
            continue
        result = klondike.solve(board, best_score=True)
        assert (result.most_home, result.most_home_bound, result.most_home_proven) == (
            expected,
            expected,
            True,
        )
        assert_tidy(board, result.moves, expected)
        compared += 1
    assert compared


def test_the_command_gives_the_score_and_moves_that_verify_reads(cli):
    answer = cli("solve 22 --best-score --json").json
    assert (answer["verdict"], answer["most_home_proven"]) == ("unwinnable", True)
    assert answer["vegas_score"] == 5 * answer["most_home"] - 52
    for form in ("", "--json"):
        printed = cli(f"solve 22 --best-score {form}").out
        assert f"the foundations hold {answer['most_home']} of 52" in cli("verify 22 -", typed=printed).out
    assert f"Best score: {answer['most_home']} cards home" in cli("solve 22 --best-score").out


@pytest.mark.parametrize("max_nodes", [1, 30, 300])
def test_a_limit_leaves_the_best_found_and_an_upper_bound(cli, max_nodes):
    board = klondike.deal(5, Rules(draw=1, passes=1))
    result = klondike.solve(board, best_score=True, max_nodes=max_nodes)
    assert (result.most_home_proven, result.limit) == (False, "max_nodes")
    assert home_after(board, result.moves) == result.most_home < result.most_home_bound
    text = cli(f"solve 5 --draw 1 --passes 1 --best-score --max-nodes {max_nodes}").out
    assert f"upper bound is {result.most_home_bound} cards" in text
