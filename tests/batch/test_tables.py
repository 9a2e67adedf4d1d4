"""Tables of deals, as spreadsheets and data frames save them."""

import csv
import io
from itertools import chain
from pathlib import Path

import pytest

import klondike
from batch.harness import assert_same_results
from klondike import KlondikeError, Rules, run_batch
from klondike.batch.results.records import BLOCK_SIZE
from release.pinned import read_rows

INPUTS = Path(__file__).parents[1] / "reference" / "inputs"
FROM = "batch --jobs 1 --json --from"
ONE = Rules(draw=1)


def digits(deck):
    return "".join(f"{code // 4 + 1:02}{code % 4 + 1}" for code in deck)


A, B, C = map(digits, klondike.decks([1, 2, 3]).tolist())


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "deals.csv").write_bytes(text.encode(encoding))
        return tmp_path / "deals.csv"

    return save


def assert_holds(path, deals, rules):
    """The file has these deals, and no more."""
    expected = [klondike.deal(each, rules) for each in deals]
    assert [klondike.deal(path, pick=place + 1) for place in range(len(deals))] == expected
    run = run_batch(path, player="tips", jobs=1)
    assert run.rules == rules and list(run.nodes) == list(run_batch(expected, player="tips", jobs=1).nodes)
    return run


def test_a_draw_column_is_obeyed(cli):
    decks = [row["deck"] for row in read_rows(INPUTS / "draw-column.csv")]
    expected = run_batch([klondike.deal(deck, ONE) for deck in decks], jobs=1)
    summary = cli([*FROM.split(), str(INPUTS / "draw-column.csv"), "--csv", "out.csv"]).json
    assert (summary["deals"], summary["rules"]) == (30, ONE.to_json())
    assert_same_results(summary, expected)
    assert [row["name"] for row in read_rows("out.csv")] == [f"g{row}" for row in range(30)]
    assert cli([*FROM.split(), str(INPUTS / "draw-column.csv"), "--draw", "2"]).json["rules"]["draw"] == 2


def test_one_bad_row_refuses_the_file(cli):
    text = (INPUTS / "rows-dropped.csv").read_text()
    for command in (f"{FROM} -", "deal - --pick 1"):
        status, out, err = cli(command, text)
        assert (status, out) == (2, "") and "line 27: this row has no deck" in err
    assert "line 29: a spreadsheet has rounded this deck" in cli(f"{FROM} -", text.replace("26,\n", "\n")).err


@pytest.mark.parametrize(
    "text",
    [
        f"name,deck,draw\na,{A},1\nb,{B},1",
        f"Name;Deck;Draw\r\na;{A};1,0\r\n;;\r\nb;{B};1,0\r\n;;\r\n",
        f"name\tdeck\tdraw\ra\t{A}\t1\rb\t{B}\t1\r",
        f'\ufeff"name","deck","draw"\n"a","{A}","1"\n\n"b","{B}","1"\n',
        f'sep=;\nMy hard ones;;\n;;\nname;deck;draw\na;\'{A};1\nb;="{B}";1\n',
        f"Deals,,\nname,deck,draw\na,{A},1\n# the next is hard\nname,deck,draw\nb,{B},1\n",
        f",name,deck,draw,,\n0,a,{A},1.0,,\n1,b,{B},1.0\n",
        f"# name, deck, Draw count\na, {A}, 1\nb, {B} , 1\n",
        f"| name | deck | draw |\n|---|---|--:|\n| a | {A} | 1 |\n| b | {B} | 1 |\n",
        f"```csv\nname,deck,draw\na,{A},1\nb,{B},1\n```\n",
        f"name deck draw\na    {A} 1\nb    {B} 1\n",
        f'id,shuffle,notes,variant\na,{A},"hard, very\nhard",Draw 1\nb,{B},,draw one\n',
        f"Draw 1,\nname,deck\na,{A}\nb,{B}\n",
        f"deal,name,deck,rules,#draws\n7,a,{A},draw 1,20\n8,b,{B},draw 1,31\n",
        f"a,{A},draw 1\nb,{B},draw 1\n",
        "name,seed,draw,passes,worry_back\na,1,1,,TRUE\nb,2.0,1,unlimited,1\n",
        f"name,deal,draw\na,solvitaire:1,1\nb,{B},1\n",
    ],
    ids=lambda text: text[:20],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, text):
    assert assert_holds(saved(text), [1, 2], ONE).names == ["a", "b"]


def test_a_spreadsheets_unicode_text(saved):
    path = saved(f"name\tdeck\r\nZoë’s “best”\t{A}\r\n\t{B}\r\n", "utf-16")
    assert assert_holds(path, [1, 2], Rules()).names == ["Zoë’s “best”", "deals.csv"]


@pytest.mark.parametrize(
    ("text", "deals", "rules"),
    [
        ("deal\n22\n1234\n", [22, 1234], Rules()),
        ('Game number,won\n#22,yes\n"1,234",no\n', [22, 1234], Rules()),
        ("PySolFC game\n7\nms24\n", ["pysol:7", "pysol:ms24"], ONE),
        ("seed,source\n7,Green Felt\n8,KPat\n", ["greenfelt:7", "kpat:8"], ONE),
        ("deal,draw\nkpat:756,3\nkpat:1,3\n", ["kpat:756", "kpat:1"], Rules(worry_back=False)),
        ("name,link\na,https://greenfelt.net/klondike3?game=5\n", ["greenfelt:5"], Rules()),
    ],
)
def test_a_column_of_numbers_carries_its_programs_rules(saved, text, deals, rules):
    assert_holds(saved(text), deals, rules)


@pytest.mark.parametrize(
    "flags",
    [
        "--numbering pysol --first 12345678901234567890 --draw 3",
        "--draw 2 --passes 3 --no-worry-back --build same-suit --spaces any --best-score",
        "--numbering kpat --player tips",
    ],
)
@pytest.mark.slow
def test_our_own_csv_is_read_back(cli, flags):
    first = cli(f"batch --jobs 1 --json --deals 5 {flags} --csv out.csv --db a.db").json
    cli("report a.db --csv report.csv")
    aim = "--player tips" if "--player" in flags else "--best-score" * ("--best-score" in flags)
    for file in ("out.csv", "report.csv"):
        again = cli(f"{FROM} {file} {aim}")
        assert (again.json["rules"], again.json["nodes"]) == (first["rules"], first["nodes"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"name,deck\na,\nb,{B}\n", "line 2: this row has no deck"),
        (f"name,deck\na,{A}\nb\n", "line 3: this row has no deck"),
        (f"name,deck\na,{A}\nTotal,1\n", "line 3: a deck has 156 digits"),
        (f"name,deck\na,{A}\nb,n/a\n", "line 3: 'n/a' is not a deck"),
        (f"name,deck\na,{A}\nb,{B[:-3]}{B[:3]}\n", "line 3.*doubled"),
        (f"name,deck\na,{A}\nb,c,{B}\n", "line 3: this row has 3 cells"),
        (f'name,deck\na,{A}\n"b,{B}\nc,{C}\n', "line 3: .*quotes"),
        (f'name,deck\na,{A}\n"b,{B}\nc",{C}\n', "line 3: a quote opens here"),
        (f"name,deck,draw\na,{A},1\nb,{B},3\n", "line 3: .*one set of rules"),
        (f"name,deck,draw\na,{A},1\nb,{B},\n", "line 3: .*one set of rules"),
        (f"name,deck,draw\na,{A},1\nb,{B},yes\n", "line 3: 'yes' in the column 'draw'"),
        (f"name,deck,draw\na,{A},0\n", "line 2: draw must be"),
        (f"name,deck,draw\na,{A},-1\n", "line 2: '-1' in the column 'draw'"),
        (f"name,deck,redeals\na,{A},2\n", "line 2: '2' in the column 'redeals'"),
        (f"name,deck,notes\na,{A},\nb,{B},lost it at draw 1\n", "line 3: .* may set a rule"),
        (f"Draw 3\nname,deck,draw\na,{A},1\n", "line 3: 'draw' says draw 1, but the file also says draw 3"),
        (f"{C}\nname,deck\na,{A}\n", "line 1"),
        (f"1,{A}\n2,\n3,{C}\n4,{B}\n", "line 2: this row has no deck"),
        (f"a,\nb,{B}\nc,{C}\n", "line 1: this row has no deck"),
        (f"a,{A},1\nb,{B},1\n", "line 1: nothing says what '1' is"),
        ("game,seed\n1,77\n2,78\n", "line 1: the columns 'game' and 'seed'"),
        ("deal,won\n1,no\n1.234,no\n", "line 3: '1.234' is not a deal"),
        ("deal,won\n1,no\n4294967296,no\n", "line 3: a solvitaire deal number must be"),
        ("deal,numbering\n1.23457E+19,pysol\n", "line 2: a spreadsheet has rounded"),
        ("deal,numbering\n12345678901234500000,pysol\n", "line 2: a spreadsheet seems to have rounded"),
        ("deal,numbering\n1,pysol\n2,\n", "line 3: .*whose number"),
        ("pysol deal\n7\n8 # hard\n9\n", "line 3: '8 # hard' is not a deal"),
        ("deal,numbering\n1,own\n", "line 2: .*without its cards"),
        ("From PySolFC\ndeal,won\n7,yes\n", "the title on line 1 names a program"),
    ],
    ids=lambda text: text[:20],
)
def test_a_table_that_cannot_be_obeyed_is_refused_with_its_line(saved, text, message):
    with pytest.raises(KlondikeError, match=message):
        run_batch(saved(text))


def test_a_row_is_picked_with_its_own_rules(cli):
    table = "name,deal,draw,seen\na,22,3,May\nb,pysol:7,,June\nc,380,1,\n"
    for pick, deal in enumerate(["22", "pysol:7", "380 --draw 1"], 1):
        assert cli(f"deal - --pick {pick}", table).out == cli(f"deal {deal}").out
    assert cli("solve - --pick 3 --json", table).json["verdict"] == "winnable"
    assert "it holds 3 deals; --pick" in cli("deal -", table).err
    assert "no deal 4 to pick: it holds 3" in cli("deal - --pick 4", table).err


def test_a_column_of_card_lists_needs_its_layout(cli):
    boards = [klondike.deal(number) for number in (1, 2)]
    decks = [" ".join(map(str, chain(*board.columns, board.stock[::-1]))) for board in boards]
    table = f'name,cards\na,{decks[0]}\nb,"{decks[1].replace(" ", ", ")}"\n'
    assert_same_results(cli(f"{FROM} - --layout columns", table).json, run_batch([1, 2], jobs=1))
    assert "line 2: this is a plain list of 52 cards" in cli(f"{FROM} -", table).err
    assert "line 3: 1 card is missing: AS" in cli(f"{FROM} - --layout rows", table.replace("AS, ", "")).err
    assert "always dealt in rows" in cli(f"{FROM} - --layout columns", f"name,deck\na,{A}\n").err


def test_what_is_not_read_is_told(saved, caplog):
    caplog.set_level("INFO", "klondike")
    assert klondike.deal(saved("Mine\nname,deal,seen\na,22,May\n# draw 1,,\n")) == klondike.deal(22)
    assert caplog.messages == [
        "Line 1, 'Mine', is read as a title.",
        "Line 4, '# draw 1', is a comment, and sets no rule.",
        "These columns are not read: 'seen'.",
    ]


def test_a_board_saved_by_a_spreadsheet_is_no_table(saved):
    board = klondike.deal(22, ONE)
    text = "".join(",".join(line.split(": ")) + ",\n" for line in str(board).replace(",", "").splitlines())
    assert klondike.deal(saved(text)) == board


def test_names_stay_text(cli):
    pytest.importorskip("pandas")
    names = ["=1+1", "@SUM(A1)", "-2", "+3", 'a;=cmd|"x";', "'=kept", 'say "hi", twice', "#1", "# 2", "007"]
    with io.StringIO() as text:
        csv.writer(text).writerows([("name", "deal"), *((name, 1) for name in [*names, "\t=1\x1b[2J"])])
        Path("deals.csv").write_text(text.getvalue())
    assert cli(f"{FROM} deals.csv --csv out.csv").status == 0
    for delimiter in ",;":
        rows = csv.reader(Path("out.csv").read_text().splitlines(), delimiter=delimiter)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)
    assert [row["name"] for row in read_rows("out.csv")][:2] == ["'=1+1", "'@SUM(A1)"]
    names[5] = "=kept"  # the mark is the spreadsheet's, as it is in our CSV
    assert list(run_batch("deals.csv", jobs=1).to_pandas()["name"]) == [*names, "=1?[2J"]


def test_a_long_table_keeps_each_name_with_its_deal(cli):
    deals = range(BLOCK_SIZE + 100)
    rows = (f"n{deal},{digits(deck)}\n" for deal, deck in enumerate(klondike.decks(deals).tolist()))
    Path("deals.csv").write_text("name,deck\n" + "".join(rows))
    cli(f"{FROM} deals.csv --first {BLOCK_SIZE - 1} --deals 4 --csv out.csv")
    expected = run_batch(deals[BLOCK_SIZE - 2 : BLOCK_SIZE + 2], jobs=1)
    assert [(row["name"], int(row["nodes"])) for row in read_rows("out.csv")] == [
        (f"n{deal}", nodes) for deal, nodes in zip(expected.deals, expected.nodes, strict=True)
    ]
    assert run_batch("deals.csv", player="tips", jobs=1).names == [f"n{deal}" for deal in deals]
    assert klondike.deal("deals.csv", pick=len(deals)) == klondike.deal(deals[-1])
