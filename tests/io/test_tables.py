import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paretune import InputError
from paretune.io.mappings import read_mapping, write_yaml
from paretune.io.samples import read_sample
from paretune.io.tables import labels, read_table, write_table
from paretune.io.text import read_text

POINTS, VALUES = [[0.5, 1.25], [-2.0, 3.0]], [[1234.5, 1e-7], [2.0, 0.1]]
SAVED = {
    "clean": "x1,x2,f1,f2\n0.5,1.25,1234.5,1e-7\n-2,3,2,0.1\n",
    "spreadsheet": (
        "\ufeffMy sample;;;\r\n;;;\r\nX1;X2;F1;F2\r\n0,5;1,25;1234,5;1E-07\r\n;;;\r\n-2;3;2;0,1\r\n\r\n"
    ),
    "grouped": "x1;x2;f1;f2\n0,5;1,25;1.234,5;1e-7\n-2;3;2;0,1\n",
    "quoted": '"x1","x2","f1","f2"\n0.5,1.25,"1,234.5",1e-7\n-2,3,2,0.1',
    "tabs and spaces": "f2\t x2 \tf1\tx1\t\n1e-7\t 1.25\t1234.5\t0.5\t\n   \n0.1\t3\t2\t-2\t\n",
    "aligned": "  x1    x2      f1     f2\n----  ----  ------  -----\n 0.5  1.25  1234.5   1e-7\n  -2     3       2    0.1\n",
    "pandas, "
    "printed": "    x1    x2      f1     f2\n0  0.5  1.25  1234.5   1e-7\n1 -2.0  3.00     2.0    0.1\n",
    "R": '"x1" "x2" "f1" "f2"\n"1" 0.5 1.25 1234.5 1e-07\n"2" -2 3 2 0.1\n',
    "NumPy": "# x1 x2 f1 f2\n0.5 1.25 1234.5 1e-7\n-2 3 2 0.1\n# end\n",
    "Markdown": "| x1 | x2 | f1 | f2 |\n|---|---|---|---|\n| 0.5 | 1.25 | 1234.5 | 1e-7 |\n| -2 | 3 | 2 | 0.1 |\n",
    "PowerShell": '#TYPE Object\r\n"x1","x2","f1","f2"\r\n"0.5","1.25","1234.5","1E-07"\r\n"-2","3","2","0.1"\r\n'.encode(
        "utf-16"
    ),
    "Excel, in a code page": "sep=;\r\nGröße\r\nx1;x2;f1;f2\r\n0,5;1,25;1234,5;1E-07\r\n-2;3;2;0,1\r\n".encode(
        "cp1252"
    ),
    "with an id": "id,Unnamed: 0,a,b,f1,f2\n7,0,0.5,1.25,1234.5,1e-7\n8,1,-2,3,2,0.1\n",
    "joined": ",x1,x2,f1,f2\n0,0.5,1.25,1234.5,1e-7\n,x1,x2,f1,f2\n1,-2,3,2,0.1\n",
}


def sample_of(text, **options):
    Path("sample.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_sample(Path("sample.csv"), **options)[:2]


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(form):
    points, values = sample_of(SAVED[form])
    assert (points.tolist(), values.tolist()) == (POINTS, VALUES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x1,f1,f2\n1,2,3\n\n1,oops,3\n", "line 4: f1 is 'oops'"),
        ("x1,f1,f2\n1,2,\n", "line 2: f2 is ''"),
        ("x1,f1,f2\n1,2,inf\n", "finite"),
        ("x1,f1,f2\n1,2,3\n1,2\n", "line 3: expected 3 cells"),
        ('x1,f1,f2\n1,"1,234",3\n', "decimals or thousands"),
        ("x1;f1;f2\n0,5;0.25;3\n", "one decimal mark"),
        ("x1,f1,f1,f2\n1,2,3,4\n", "two columns named 'f1'"),
        ("a,b\n1,2\n", "needs a header"),
        ("x1,f1,f2\n", "no rows"),
        ("", "needs a header"),
        (b"x1,f1,f2\n\0\1", "is not text"),
        ("x1,x3,f1,f2\n1,2,3,4\n", "numbered one after another"),
        ("x1 f1 f2\n1 2 3\n4    6\n", "line 3: expected 3 cells"),
    ],
)
def test_a_bad_table_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        sample_of(text)


def test_objectives_can_have_any_names():
    points, values = sample_of("Width,Total cost,height,Mass\n1,2,3,4\n", objectives=["mass", "Total Cost"])
    assert (points.tolist(), values.tolist()) == ([[1, 3]], [[4, 2]])


@pytest.mark.parametrize(
    "file", ["sample.csv", "sample.parquet", "sample.csv.gz", "sample.csv.xz", "sample.zip"]
)
def test_numbers_come_back_to_the_last_bit(file):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 3)) * 10.0 ** rng.integers(-30, 30, (200, 3)))
    table.columns = ["x1", "f1", "f2"]
    write_table(table, Path(file)) if "parquet" not in file else table.to_parquet(file)
    assert np.array_equal(np.hstack(read_sample(Path(file))[:2]), table)


def test_names_are_never_formulas_and_still_come_back():
    names = ["=1+1", "@SUM(A1)", "-cmd|x", "+A1", "-0.5 1e-3", "NA", "007"]
    write_table(pd.DataFrame({"name": names, "n": 1}), Path("names.csv"))
    cells = [line.split(",")[0] for line in Path("names.csv").read_text().splitlines()[1:]]
    assert cells == [*(f"'{name}" for name in names[:4]), *names[4:]]
    assert labels(read_table(Path("names.csv"), lambda header: "n" in header, ""), "name").tolist() == names


def test_a_workbook_is_read_from_its_one_sheet_with_such_a_table():
    table = pd.DataFrame(np.hstack([POINTS, VALUES]), columns=["x1", "x2", "f1", "f2"])
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"notes": ["From Monday"]}).to_excel(book, sheet_name="Notes")
        table.to_excel(book, sheet_name="Runs", startrow=2, startcol=1)
    assert [part.tolist() for part in read_sample(Path("book.xlsx"))[:2]] == [POINTS, VALUES]
    with pd.ExcelWriter("book.xlsx", mode="a") as book:
        table.to_excel(book, sheet_name="More")
    with pytest.raises(InputError, match="sheets Runs, More"):
        read_sample(Path("book.xlsx"))


@pytest.mark.parametrize(
    "file", ["broken.xlsx", "broken.csv.gz", "broken.csv.xz", "broken.zip", "broken.parquet"]
)
def test_a_damaged_file_is_named(file):
    Path(file).write_text("x1,f1,f2\n1,2,3\n")
    with pytest.raises(InputError, match=file):
        read_sample(Path(file))


def test_a_small_file_that_unpacks_past_the_limit_is_refused():
    Path("large.gz").write_bytes(gzip.compress(bytes(2**22)))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_text(Path("large.gz"), 2**20)


def test_yaml_has_numbers_with_exponents_and_no_key_twice():
    write_yaml(content := {"number": 1e-9, "text": "1e-9"}, Path("own.yaml"))
    assert read_mapping(Path("own.yaml")) == content
    Path("own.yaml").write_text("timeout: 1e3\nrange: [1E-9, .5e1]")
    assert read_mapping(Path("own.yaml")) == {"timeout": 1000, "range": [1e-9, 5]}
    Path("own.yaml").write_text("a: 1\nb: 2\na: 3")
    with pytest.raises(InputError, match=r"'a' is given twice.* line 3"):
        read_mapping(Path("own.yaml"))


def test_yaml_keeps_choices_as_they_are_written():
    Path("own.yaml").write_text(
        "values: [on, off, 010, 1:30, 2024-01-31, true, 0, 0.5]\nfirst: on\nnoisy: no"
    )
    values = ["on", "off", "010", "1:30", "2024-01-31", True, 0, 0.5]
    content = {"values": values, "first": "on", "noisy": False}
    assert read_mapping(Path("own.yaml")) == content
    write_yaml(content, Path("own.yaml"))
    assert read_mapping(Path("own.yaml")) == content
