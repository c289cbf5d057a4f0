import numpy as np
import pytest

from pacbayes.formats import sheet
from pacbayes.formats.table import read_table

CLEAN = "label,a,b,c\n1,1,2,1\n2,2,2,0\n0,1,0,0\n"
WRONG = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]


def named(first, second, third):
    return CLEAN.replace("0", first).replace("1", second).replace("2", third)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(";1", ";1,0").encode(),
        CLEAN.replace(",1", ",1.0").replace(",0", ",-0e0").encode(),
        CLEAN.replace("\n", "\n\n,,,\n  \n").encode(),
        CLEAN.replace(",", " , ").replace("label", " Label").encode(),
        CLEAN.replace("\n", ",,\n").encode(),
        CLEAN.strip().encode(),
        ("sep=,\nHeld-out results; run 3, final\nlabel\n\n" + CLEAN).encode(),
        ("Results,,,\n" + CLEAN).encode(),
        b",label,a,b,c\n0,1,1,2,1\n1,2,2,2,0\n2,0,1,0,0\n",
        b'Unnamed: 0,"a","b",c,"label"\n0,1,2,1,"1"\n1,2,2,0,"2"\n2,1,0,0,"0"\n',
        b"a,label,b,c\n1,1,2,1\n2,2,2,0\n1,0,0,0\n",
        b"a,b,c,label\nx,y,x,x\ny,y,z,y\nx,z,z,z\n",
        b"label,a,b,c\n-1,-1,1,-1\n1,1,1,-9\n-9,-1,-9,-9\n",
        named("猫", "собака", "طائر").encode(),
        named("é", "è", "ê").encode("cp1252"),
        named("é", "x", "y").replace("é", "e\u0301", 1).encode(),
        named('"a, b"', '"two\nlines"', "NA").encode(),
        named("9007199254740992", "9007199254740993", "7").encode(),
    ],
)
def test_files_as_people_save_them_read_the_same(data):
    table = read_table(data)
    assert table.classifiers == ("a", "b", "c")
    assert table.losses.tolist() == WRONG


@pytest.mark.parametrize(
    ("text", "losses"),
    [
        ("a;b\n0,25;1\n0;0,5\n", [[0.25, 1], [0, 0.5]]),
        (",0,1\n0,True,False\n1,FALSE,FALSE\n".replace(",0,1", ",a,b"), [[1, 0], [0, 0]]),
        ("0,1,2\n1,0,1\n", [[1, 0, 1]]),
        ("only\n0.5\n\n25%\n", [[0.5], [0.25]]),
    ],
)
def test_losses(text, losses):
    assert read_table(text.encode(), label=None).losses.tolist() == losses


@pytest.mark.parametrize(
    ("text", "label", "message"),
    [
        ("", "label", "the file is empty"),
        ("PK\x03\x04\0\0", "label", "not plain text"),
        ("label,a\n\n", "label", "no rows below the header"),
        (CLEAN.replace("label", "y"), "label", "no column is named 'label'; line 1 has y, a, b, c.*--label"),
        ("Title\n\n" + CLEAN + "\n1,,1,1\n", "label", "line 8, column 'a', is empty"),
        (CLEAN + "1,1\n", "label", "line 5 has 2 cells but the header, line 1, has 4"),
        (CLEAN + "1,1,1,1,1\n", "label", "line 5 has 5 cells"),
        (CLEAN + "1,1,NaN,1\n", "label", "line 5, column 'b', holds 'NaN', which marks a missing value"),
        (CLEAN.replace(",c", ",id"), "label", "column 'id' is no classifier.*--ignore 'id'"),
        ("label,a,score\n1,1,0.9\n0,1,0.6\n", "label", "column 'score' is no classifier"),
        (
            "label,a,n\n" + "".join(f"{i % 2},1,{i}\n" for i in range(9)),
            "label",
            "column 'n' is no classifier",
        ),
        ("label,a\ncat,Cat\n", "label", "holds 'Cat', but the true classes have 'cat'"),
        ("label,a\ncat,0\ndog,1\n", "label", "no prediction is a class of column 'label'"),
        (CLEAN + CLEAN, "label", "line 5, column 'label', holds 'label', so it repeats the header"),
        (CLEAN + "Total,4,4,1\n", "label", "the last line starts with 'Total'"),
        (",a,b\n0,1,0\n1,0,0\nmean,0.5,0\n", None, "the last line starts with 'mean'"),
        (CLEAN.replace(",c", ",fold"), "label", "column 'fold' is no classifier"),
        (CLEAN.replace(",c", ",a"), "label", "2 columns named 'a'"),
        (CLEAN.replace(",c", ","), "label", "column 4 has values but no name"),
        ("a,b\n0,1\n0,1.5\n", None, "line 3, column 'b', holds '1.5', which is not a loss"),
        ("a,b\n0,nan\n", None, "line 2, column 'b', holds 'nan'"),
        ("My losses\na,b\n0,1\n", None, "line 1"),
        ("My losses,\na,b\n0,1\n", None, "line 1"),
        ("0,1,0\n1,1,0\n", None, "line 1, holds losses"),
        ("label,a\n0,1\n", None, "column 'label' is no classifier"),
    ],
)
def test_nothing_is_guessed_in_silence(text, label, message):
    with pytest.raises(ValueError, match=message):
        read_table(text.encode(), label)


def test_what_is_probably_a_mistake_is_pointed_out():
    never_wrong, stranger = read_table(b"label,a,copy\n1,1,1\n0,-1,0\n0,0,0\n").cautions
    assert never_wrong.endswith("true classes: copy")
    assert stranger.endswith("one way: a")
    assert read_table(CLEAN.encode()).cautions == ()


def test_columns_can_be_named_and_left_out():
    table = read_table(b"ID,y,a,note\n7,1,1,\n8,0,1,odd\n", "Y", ["id", "note"])
    assert (table.losses.tolist(), table.skipped) == ([[0], [1]], ("ID", "note"))
    with pytest.raises(ValueError, match="--ignore names 'z'"):
        read_table(CLEAN.encode(), ignore=["z"])


def test_a_table_of_many_blocks_keeps_its_rows_its_lines_and_its_progress():
    cells = np.random.default_rng(0).integers(12, size=(60_000, 21))
    text = "label," + ",".join(f"t{i}" for i in range(20)) + "\n"
    text += "".join(",".join(map(str, row)) + "\n" for row in cells.tolist())
    shares = []
    assert (read_table(text.encode(), progress=shares.append).losses == (cells[:, 1:] != cells[:, :1])).all()
    assert len(shares) > 2
    assert shares == sorted(shares)
    with pytest.raises(ValueError, match="line 60002, column 't19', is empty"):
        read_table((text + "1," * 20).encode())


def test_too_many_cells_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(sheet, "MAX_CELLS", 11)
    with pytest.raises(ValueError, match="cells, but the limit is 11"):
        read_table(CLEAN.replace("2,2", "ragged").encode())
