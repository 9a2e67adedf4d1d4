from pathlib import Path

import numpy as np
import pytest

import klondike
from batch.harness import assert_same_results
from klondike import Board, InvalidPositionError, KlondikeError, Rules, run_batch
from klondike.batch.results.records import BLOCK_SIZE
from klondike.batch.running import positions
from release.pinned import read_rows

INPUTS = Path(__file__).parents[1] / "reference" / "inputs"
DEALS = range(1, 41)
DECKS = klondike.decks(DEALS)
FROM = "batch --jobs 1 --json --from"


@pytest.fixture(scope="module")
def numbered():
    return run_batch(DEALS, jobs=1)


def digits(decks):
    return "".join(
        "".join(f"{code // 4 + 1:02}{code % 4 + 1}" for code in deck) + "\n" for deck in decks.tolist()
    )


def played_on(number, moves, rules=None):
    board, generator = klondike.deal(number, rules), np.random.default_rng(number)
    while len(board.history) < moves and (legal := board.legal_moves()):
        board.push(legal[generator.integers(len(legal))])
    return board


def work(outcome):
    return outcome.json["computed"], outcome.json["reused"]


@pytest.mark.parametrize(
    "deals",
    [
        lambda: DECKS,
        lambda: np.asfortranarray(DECKS, np.float64),
        lambda: DECKS.tolist(),
        lambda: iter(DECKS),
        lambda: map(klondike.deal, DEALS),
        lambda: Path("decks.txt"),
    ],
)
def test_every_form_gives_the_numbered_deals_results_and_is_one_set(cli, numbered, deals):
    Path("decks.txt").write_text(digits(DECKS))
    run = run_batch(deals(), jobs=1)
    assert (list(run.verdicts), list(run.nodes)) == (list(numbered.verdicts), list(numbered.nodes))
    assert (run.deals, run.numbering) == (DEALS, "own")
    assert run.difference(run_batch(DECKS, jobs=1))[0] == 0


def test_a_position_survives_its_row():
    rules = Rules(draw=1, passes=4)
    for board in [played_on(number, 5 * number, rules) for number in range(40)]:
        row = np.frombuffer(positions.row_of(board), np.uint8)
        again = positions.board_of(row, rules, "again")
        assert (again, again.foundations, again.recycles) == (board, board.foundations, board.recycles)


def test_the_hash_of_a_set_is_fixed():
    """Results files hold it."""
    board = klondike.deal(22)
    for move in ("AH foundation", "draw"):
        board.push(move)
    run = run_batch([klondike.deal(1), board], jobs=1)
    assert run._deal_set.digest.startswith("2787074db46332e7")


@pytest.mark.parametrize("options", [{"jobs": 1}, {"jobs": 2, "verify": True}])
@pytest.mark.slow
def test_games_in_progress_are_solved_and_played_from_where_they_stand(options):
    rules = Rules(draw=2, passes=3)
    boards = [played_on(number, 3 * number, rules) for number in range(12)]
    expected = [klondike.solve(board, max_nodes=10**6, verdict_only=True) for board in boards]
    run = run_batch(boards, max_nodes=10**6, **options)
    assert run.rules == rules and 0 < run.won < len(boards)
    assert list(zip(run.verdicts, run.nodes, strict=True)) == [
        (each.verdict, each.nodes) for each in expected
    ]

    boards = [played_on(number, number, Rules(draw=1)) for number in range(12)]
    won = [klondike.play_game(klondike.player("tips"), board).won for board in boards]
    assert list(run_batch(boards, player="tips", **options).verdicts == "won") == won


def test_a_run_has_one_set_of_rules(cli):
    boards = [klondike.deal(1), klondike.deal(2, Rules(draw=1))]
    with pytest.raises(KlondikeError, match=r"row 1 .*draw 1.*one set of rules"):
        run_batch(boards)
    assert run_batch(boards, Rules(draw=5), jobs=1).rules == Rules(draw=5)
    Path("mixed.txt").write_text(f"{boards[0]}\n\n{boards[1]}\n")
    assert "one set of rules" in cli(f"{FROM} mixed.txt").err
    assert cli(f"{FROM} mixed.txt --draw 5").json["rules"]["draw"] == 5


def spoiled(row, place, value, kind=np.int64):
    decks = DECKS.astype(kind)
    decks[row, place] = value
    return decks


@pytest.mark.parametrize(
    ("deals", "message"),
    [
        (spoiled(7, 0, DECKS[7, 1]), "row 7 .*missing.*doubled"),
        (spoiled(7, 0, int(DECKS[7, 0]) + 256), "row 7 .*not cards"),
        (spoiled(3, 0, -1), "row 3 .*not cards"),
        (spoiled(3, 0, DECKS[3, 0] + 0.5, float), "row 3 .*not cards"),
        (spoiled(3, 0, np.nan, float), "row 3 .*not cards"),
        (DECKS[:, :51], r"shape \(n, 52\)"),
        ([DECKS[0], DECKS[1, :50]], "row 1 .*52 cards, not 50"),
        ([klondike.deal(1), 2], "row 1 "),
        ([Board.from_view(klondike.deal(1).view())], "row 0 .*needs every card"),
    ],
)
def test_a_bad_deal_is_reported_by_its_row(deals, message):
    with pytest.raises(InvalidPositionError, match=message):
        run_batch(deals)


@pytest.mark.parametrize(
    ("deals", "options", "message"),
    [
        (DECKS[:0], {}, "at least one deal"),
        (klondike.deal(1), {}, "many boards"),
        (DECKS, {"numbering": "pysol"}, "numbering is for deal numbers"),
        (DEALS, {"name": "mine"}, "name is for your own deals"),
    ],
)
def test_bad_arguments_are_refused(deals, options, message):
    with pytest.raises(KlondikeError, match=message):
        run_batch(deals, **options)


def test_a_file_keeps_its_order_and_its_rows_can_be_picked(cli, numbered):
    summary = cli(f"{FROM} - --csv out.csv", digits(DECKS[::-1])).json
    assert_same_results(summary, numbered)
    assert summary["deal_set"]["size"] == 40
    rows = [row.split(",") for row in Path("out.csv").read_text().splitlines()[1:]]
    assert [(int(row[0]), int(row[2])) for row in rows] == list(zip(DEALS, numbered.nodes[::-1], strict=True))
    assert cli(f"{FROM} - --first 5 --deals 3", digits(DECKS)).json["nodes"] == numbered.nodes[4:7].sum()
    assert "holds 40 deals, so there is no deal 41" in cli(f"{FROM} - --deals 41", digits(DECKS)).err


def test_a_bad_line_is_named_and_loses_no_work(cli):
    Path("decks.txt").write_text(digits(DECKS[:30]))
    assert work(cli(f"{FROM} decks.txt --db a.db")) == (30, 0)
    Path("decks.txt").write_text(digits(spoiled(34, 0, DECKS[34, 1])))
    status, _, err = cli(f"{FROM} decks.txt --db a.db")
    assert (status, err.count("\n")) == (2, 1) and "line 35" in err
    assert "is the --from file" in cli(f"{FROM} decks.txt --csv ./decks.txt").err
    Path("decks.txt").write_text(digits(DECKS))
    assert work(cli(f"{FROM} decks.txt --db a.db")) == (10, 30)


def test_a_results_file_never_takes_one_set_for_another(cli, numbered):
    def batch(decks, flags=""):
        return cli(f"{FROM} - --db a.db {flags}", digits(decks))

    other_end = np.concatenate([DECKS[:39], klondike.decks([99])])
    assert work(batch(DECKS[:20])) == (20, 0)
    assert work(batch(DECKS)) == (20, 20)
    assert work(batch(DECKS[:20])) == (0, 20)
    assert work(batch(other_end)) == (40, 0)
    assert work(batch(DECKS[::-1])) == (40, 0)
    assert work(batch(DECKS[:20], "--draw 1")) == (20, 0)
    assert work(cli("batch --deals 40 --jobs 1 --json --db a.db")) == (40, 0)
    assert_same_results(batch(DECKS).json, numbered)
    assert work(batch(other_end)) == (0, 40)
    report = cli("report a.db --json").json
    assert [run["deals"] for run in report["runs"]] == [40, 40, 40, 20, 40]
    assert [(pair["runs"], pair["deals"]) for pair in report["pairs"]] == [([1, 4], 20)]


def test_other_deals_are_paired_only_on_request():
    forward, backward = run_batch(DECKS, jobs=1), run_batch(DECKS[::-1], jobs=1)
    with pytest.raises(KlondikeError, match="same deals"):
        forward.difference(backward)
    difference, (low, high) = forward.difference(backward, by_row=True)
    assert low < difference == 0 < high
    with pytest.raises(KlondikeError, match="cannot be paired"):
        forward.difference(run_batch(DECKS[:5], jobs=1), by_row=True)


@pytest.mark.slow
def test_many_decks_wait_on_disk_and_keep_their_places_across_blocks():
    deals = range(15 * BLOCK_SIZE)  # more than are kept in memory
    run, expected = (run_batch(each, player="random", jobs=1) for each in (klondike.decks(deals), deals))
    assert np.array_equal(run.nodes, expected.nodes)


def test_numpy_numbers_are_numbers(tmp_path, numbered):
    limits = {"max_nodes": np.int64(10**9), "memory": np.int32(100), "timeout": np.float32(600)}
    run = run_batch(
        np.arange(1, 41), Rules(draw=np.int8(3)), jobs=np.uint8(1), db=tmp_path / "a.db", **limits
    )
    assert list(run.nodes) == list(numbered.nodes)


def names_in(path):
    return [row["name"] for row in read_rows(path)]


def test_a_folder_gives_each_deal_its_files_name(cli):
    summary = cli([*FROM.split(), str(INPUTS / "folder"), "--csv", "out.csv"]).json
    assert_same_results(summary, run_batch(range(370, 373), jobs=1))
    assert names_in("out.csv") == ["game1.json", "game2.json", "game3.json"]
    assert run_batch(INPUTS / "folder", jobs=1).names == names_in("out.csv")


def test_files_and_folders_run_in_order(cli, numbered):
    Path("set/more").mkdir(parents=True)
    files = {"z.txt": 0, "set/g2.txt": 10, "set/g10.txt": 20, "set/more/last.txt": 30, "set/.hidden": 0}
    for name, start in files.items():
        Path(name).write_text(digits(DECKS[start : start + 10]))
    assert cli(f"{FROM} z.txt --from set --csv out.csv").status == 0
    assert [int(row["nodes"]) for row in read_rows("out.csv")] == list(numbered.nodes)
    assert names_in("out.csv")[::10] == ["z.txt", "g2.txt", "g10.txt", "last.txt"]
    assert list(run_batch(["z.txt", Path("set")], jobs=1).nodes) == list(numbered.nodes)
    Path("set/z.txt").write_text(digits(DECKS[:1]))
    assert run_batch(["z.txt", "set/z.txt"], jobs=1).names[-2:] == ["z.txt", "set/z.txt"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("set --from set/a.txt", "a.txt is given twice"),
        ("set --csv set/a.txt", "is the --from file"),
        ("set --from empty", "empty: the folder has no files"),
        ("set --from bad.txt", "bad.txt: "),
        ("set --from absent.txt", "absent.txt: cannot be read"),
    ],
)
def test_one_bad_path_refuses_the_batch(cli, flags, message):
    Path("set").mkdir()
    Path("empty").mkdir()
    Path("set/a.txt").write_text(digits(DECKS))
    Path("bad.txt").write_text("milk and eggs")
    status, out, err = cli(f"{FROM} {flags}")
    assert (status, out) == (2, "") and message in err
    assert Path("set/a.txt").read_text() == digits(DECKS)


@pytest.mark.parametrize(
    ("numbering", "flags", "rules"),
    [
        ("pysol", "", Rules(draw=1)),
        ("greenfelt", "--passes 3", Rules(draw=1, passes=3)),
        ("pysol", "--draw 3", Rules()),
        ("kpat", "--draw 3", Rules(worry_back=False)),
        ("solvitaire", "", Rules()),
    ],
)
def test_a_numbering_carries_its_programs_rules(cli, numbering, flags, rules):
    summary = cli(f"batch --jobs 1 --json --first 7 --deals 1 --numbering {numbering} {flags}").json
    run = run_batch([7], rules if flags else None, numbering=numbering, jobs=1)
    assert summary["rules"] == rules.to_json() == run.rules.to_json()
    assert_same_results(summary, run)


@pytest.mark.parametrize("best_score", [False, True])
@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1), Rules(draw=2, passes=2)], ids=str)
def test_games_in_progress_among_fresh_deals_get_the_answers_of_solve(rules, best_score):
    boards = [klondike.deal(number, rules) for number in range(1, 41)]
    for number, board in enumerate(boards):
        line = klondike.solve(board, verdict_only=True).moves if number % 2 else []
        for move in line[: 4 * number]:
            board.push(move)
        for _ in range(number % 5 * number):
            if moves := board.legal_moves():
                board.push(moves[number % len(moves)])
    run = klondike.run_batch(boards, best_score=best_score)
    results = [klondike.solve(board, verdict_only=True, best_score=best_score) for board in boards]
    assert list(zip(run.verdicts, run.nodes, strict=True)) == [(each.verdict, each.nodes) for each in results]
    assert not best_score or run.home.tolist() == [each.most_home for each in results]
