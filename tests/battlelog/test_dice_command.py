import io

import pytest
import xlsxwriter

from tests.pipelines.statistics.handmade import Handmade

ROLLS = [1, 2, 3, 4, 5, 6, 6] * 5
COUNTS = {"1": 5, "2": 5, "3": 5, "4": 5, "5": 5, "6": 10}
PLAIN = "\n".join(map(str, ROLLS))


@pytest.fixture
def dice(cli, tmp_path):
    def run(content, *options):
        file = tmp_path / "rolls.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("dice", file, *options)

    return run


def workbook():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        book.add_worksheet().write_column(1, 1, ["Roll", *ROLLS])
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "rolls", "p_value"),
    [
        ("wiz-purple", 3001, 0.81),
        ("koplow", 1500, 0.174),
        ("skew", 1500, 5.7e-11),
        ("crystal-orange", 3001, 1.4e-37),
    ],
)
def test_real_dice_give_the_published_p_values(cli, shared, name, rolls, p_value):
    result = cli("dice", shared / f"data/dice/{name}.csv", "--json").json
    assert result["rolls"] == sum(result["counts"].values()) == rolls
    assert result["p_value"] == pytest.approx(p_value, rel=0.03, abs=0)
    assert result["unusual"] == (p_value < 0.05)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n\r\n").encode("utf-16"),
        f'# my 12" tower, red dice\n{PLAIN} # the last\n',
        f"Red dice, May 2026\n\nface\n{PLAIN}",
        PLAIN.replace("\n", ".0;;\n"),
        "Roll,Result\n" + "\n".join(f"{number},{face}" for number, face in enumerate(ROLLS, 1)),
        workbook(),
    ],
    ids=["plain", "utf-16", "comments", "title", "spreadsheet", "numbered", "xlsx"],
)
def test_a_file_reads_the_same_however_it_was_saved(dice, content):
    assert dice(content, "--json").json["counts"] == COUNTS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no rolls"),
        ("# only a comment\n", "has no rolls"),
        ("1\n2\nsix\n", 'line 3: "six" is not the face'),
        ("face\n1\nsix\n", 'line 3: "six" is not the face'),
        (f"# a slip\n7\n{PLAIN}", 'line 2: "7" is no face of the D6'),
        ("1\n0\n", 'line 2: "0" is no face'),
        ("1\n-2\n", "line 2"),
        ("face\nn/a\n1\n", "line 2"),
        ("1\n#DIV/0!\n", "line 2"),
        ("1,2\n3,4\n", "line 1: has more than one value"),
        ("\n".join(map(str, list(range(2, 13)) * 9)), "--die"),
    ],
)
def test_bad_files_are_refused_with_the_place(dice, content, cause):
    run = dice(content, "--json")
    assert (run.status, run.out) == (2, "")
    assert "rolls.csv" in run.err
    assert cause in run.err


def test_a_line_taken_for_a_title_is_named(dice):
    assert "Skipped as a title: line 1." in dice(f"six\n{PLAIN}").out


def test_a_face_that_never_came_up_counts_against_the_die(dice):
    result = dice("1\n2\n3\n4\n5\n" * 20, "--json").json
    assert (result["counts"]["6"], result["unusual"]) == (0, True)


@pytest.mark.parametrize(
    ("faces", "options", "die"),
    [
        (range(1, 21), [], "d20"),
        (range(10), [], "d10"),
        (range(1, 4), ["--die", "D3"], "d3"),
        ([1, 1, 2, 2, 3, "Ammo"], [], "firepower"),
        (["flesh", "flesh", "serious", "serious", "serious", "out"], ["--die", "injury"], "injury"),
    ],
)
def test_other_dice_are_tested_by_their_own_faces(dice, faces, options, die):
    result = dice("\n".join(map(str, list(faces) * 10)), "--json", *options).json
    assert die in result["die"].lower()
    assert result["p_value"] == 1


def test_the_verdict_says_what_could_be_detected_and_blames_nobody(dice):
    text = dice("6\n" * 60 + PLAIN).out
    assert "Unusual for a fair die: 6 came up 70 times" in text
    assert "would usually catch" in text
    assert "cheat" not in text.lower()


def test_all_of_an_events_players_are_tested_together(cli, data):
    made = Handmade(data)
    for event, players in (("Open", ("Ann", "Bob")), ("Open", ("ann", "Cy")), ("Other", ("Ann", "Di"))):
        made.game(players=players, event=event, logged=True)
        for side in "AB":
            for face, count in COUNTS.items():
                made.add("faces", side=side, die="D6", face=face, count=count, die_faces=list(COUNTS))
    made.publish()
    tests = cli("dice", "--event", "Open", "--json").json["tests"]
    assert [(t["player"], t["rolls"], t["tests"]) for t in tests] == [
        ("Ann", 70, 3),
        ("Bob", 35, 3),
        ("Cy", 35, 3),
    ]


def test_a_d100_is_tested_as_its_two_dice(cli, data):
    made = Handmade(data)
    made.game(logged=True)
    sides = [str(face) for face in range(1, 101)]
    for face in sides[9::10]:
        made.add("faces", side="A", die="D100", face=face, count=6, die_faces=sides)
    made.publish()
    tests = cli("dice", "--json").json["tests"]
    assert [(test["die"], test["unusual"]) for test in tests] == [("D100 tens", False), ("D100 units", True)]
