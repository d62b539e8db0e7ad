from pathlib import Path

import pytest

from paretune import InputError
from paretune.rating.results import read_results

EXPECTED = [("zdt", "a", [[1.5, 4.0], [2.0, 3.0]]), ("zdt", "a", [[1.0, 5.0]]), ("zdt", "b", [[2.0, 2.0]])]
LAYOUTS = {
    "jmetal": {
        "data/a/zdt/FUN.0.tsv": "1.5\t4\n2\t3\n",
        "data/a/zdt/VAR.0.tsv": "9 9 9\n",
        "data/a/zdt/FUN.10.tsv": "1,5\n",
        "data/a/zdt/HV": "0.5\n",
        "data/a/zdt/BEST_HV_FUN.csv": "1,5\n",
        "data/b/zdt/FUN0.csv": "f1,f2\r\n2.0,2.0\r\n",
    },
    "moocore": {"a/zdt.dat": "# two runs\n1.5 4\n2 3\n\n\n1 5\n", "b/zdt.dat": "2 2\n", ".hidden": "x"},
    "decimal commas": {"a/zdt/run1.csv": "1,5;4\n\n2;3\n", "a/zdt/run2.csv": "1;5", "b/zdt/run1.csv": "2;2"},
}


def read(path):
    return [(r.problem, r.player, r.points.tolist()) for r in read_results(Path(path), lambda file: file)]


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_folders_of_runs(layout):
    write({f"results/{name}": text for name, text in LAYOUTS[layout].items()})
    assert read("results") == EXPECTED


def test_a_table_in_any_row_order():
    write(
        {
            "r.csv": (
                "Player;Problem;Run;F2;F1;solution\nb;zdt;1;2;2;1 "
                "2\na;zdt;2;4;1,5;\na;zdt;10;5;1;\na;zdt;2,0;3;2;\n"
            )
        }
    )
    assert read("r.csv") == EXPECTED


def test_problems_may_differ_in_their_objectives():
    write({"r.csv": "problem,player,run,f1,f2,f3\np,a,1,1,2,\nq,a,1,1,2,3\n"})
    assert read("r.csv") == [("p", "a", [[1, 2]]), ("q", "a", [[1, 2, 3]])]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"r": "problem,player,run,f1,f2,f3\np,a,1,1,2,3\np,a,1,1,2,\n"}, "line 3: f3"),
        ({"r": "problem,player,run,f1,f2\np,,1,1,2\n"}, "line 2: player"),
        ({"r": "problem,player,run,f1,f2\np,a,1,1,2\np,A,2,1,2\n"}, "Spell it one way"),
        ({"r/a/p/1.txt": "1 2\n3 x\n"}, r"1\.txt, line 2"),
        ({"r/a/p/1.txt": "1 2\n", "r/b/p/1.txt": "1 2 3\n"}, "has 3 objectives"),
        ({"r/a/p.txt": "1 2\n", "r/a/p.dat": "1 2\n"}, "twice"),
    ],
)
def test_bad_results_are_explained(files, message):
    write(files)
    with pytest.raises(InputError, match=message):
        read("r")
