from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paretune import InputError
from paretune.base.samples import read_sample
from paretune.base.tables import labels, read_table, write_table

POINTS, VALUES = [[0.5, 1.25], [-2.0, 3.0]], [[1234.5, 1e-7], [2.0, 0.1]]
SAVED = {
    "clean": "x1,x2,f1,f2\n0.5,1.25,1234.5,1e-7\n-2,3,2,0.1\n",
    "spreadsheet": (
        "\ufeffMy sample;;;\r\n;;;\r\nX1;X2;F1;F2\r\n0,5;1,25;1234,5;1E-07\r\n;;;\r\n-2;3;2;0,1\r\n\r\n"
    ),
    "grouped": "x1;x2;f1;f2\n0,5;1,25;1.234,5;1e-7\n-2;3;2;0,1\n",
    "quoted": '"x1","x2","f1","f2"\n0.5,1.25,"1,234.5",1e-7\n-2,3,2,0.1',
    "tabs and spaces": "f2\t x2 \tf1\tx1\t\n1e-7\t 1.25\t1234.5\t0.5\t\n   \n0.1\t3\t2\t-2\t\n",
    "joined": ",x1,x2,f1,f2\n0,0.5,1.25,1234.5,1e-7\n,x1,x2,f1,f2\n1,-2,3,2,0.1\n",
}


def sample_of(text, **options):
    Path("sample.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_sample(Path("sample.csv"), **options)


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
        ("x1,f1,f2\n1,2,3\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_table_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        sample_of(text)


def test_objectives_can_have_any_names():
    points, values = sample_of("Width,Total cost,height,Mass\n1,2,3,4\n", objectives=["mass", "Total Cost"])
    assert (points.tolist(), values.tolist()) == ([[1, 3]], [[4, 2]])


@pytest.mark.parametrize("file", ["sample.csv", "sample.parquet"])
def test_numbers_come_back_to_the_last_bit(file):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 3)) * 10.0 ** rng.integers(-30, 30, (200, 3)))
    table.columns = ["x1", "f1", "f2"]
    write_table(table, Path(file)) if file.endswith("csv") else table.to_parquet(file)
    assert np.array_equal(np.hstack(read_sample(Path(file))), table)


def test_names_are_never_formulas_and_still_come_back():
    names = ["=1+1", "@SUM(A1)", "-cmd|x", "+A1", "-0.5 1e-3", "NA", "007"]
    write_table(pd.DataFrame({"name": names, "n": 1}), Path("names.csv"))
    cells = [line.split(",")[0] for line in Path("names.csv").read_text().splitlines()[1:]]
    assert cells == [*(f"'{name}" for name in names[:4]), *names[4:]]
    assert labels(read_table(Path("names.csv"), lambda header: "n" in header, ""), "name").tolist() == names
