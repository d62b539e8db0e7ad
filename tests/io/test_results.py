import lzma
from pathlib import Path

import pandas as pd
import pytest

from paretune import InputError
from paretune.core.errors import RunError
from paretune.io.result_tables import Columns
from paretune.io.results import read_results
from paretune.io.rows import printed_rows
from tests.jobs.support import start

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
    "jmetalpy, with its history": {
        "a/zdt/FUN.0.tsv": "1.5 4 \n2 3 \n",
        "a/zdt/HIST.0/FUN.0": "9 9\n",
        "a/zdt/TIME.0": "0.3",
        "a/zdt/FUN.1.tsv": "1 5 \n",
        "b/zdt/FUN.0.tsv": "2 2 \n",
        "b/zdt/HIST.0/FUN.0": "9 9\n",
        "QualityIndicatorSummary.csv": "Algorithm,Problem\na,zdt\n",
    },
    "runs in the names": {
        "a/zdt_run1.txt": "1.5 4\n2 3",
        "a/zdt_run2.txt": "1 5",
        "b/zdt-seed7.txt": "2 2",
        "a/plot.png": "x",
    },
    "a folder per run": {
        "a/zdt/run1/FUN.csv": "1.5,4\n2,3",
        "a/zdt/run2/FUN.csv": "1,5",
        "b/zdt/run1/FUN.csv": "2,2",
    },
    "a named column of sets": {
        "a/zdt.csv": "f1,f2,set\n1.5,4,1\n2,3,1\n1,5,2",
        "b/zdt.dat.xz": lzma.compress(b"2 2"),
    },
    "pandas and R": {
        "a/zdt/1.csv": ",0,1\n0,1.5,4.0\n1,2.0,3.0\n",
        "a/zdt/2.csv": '"","V1","V2"\n"1",1,5\n',
        "b/zdt/1.txt": '"V1" "V2"\n"1" 2 2\n',
    },
    "columns in another order": {
        "a/zdt/1.csv": "Front of run 1\ncost,mass\n1.5,4\n2,3\nNA,NA",
        "a/zdt/2.csv": "x1,mass,cost,violation\n7,5,1,0\n8,0,0,2",
        "b/zdt/1.txt": "2\t2\r\n".encode("utf-16"),
    },
    "a table per player": {
        "a.csv": "problem,player,run,f1,f2\nzdt,a,1,1.5,4\nzdt,a,1,2,3\nzdt,a,2,1,5",
        "b.csv": "instance;algorithm;seed;f1;f2\nzdt;b;1;2;2",
    },
    "NumPy's headers": {
        "a/zdt/1.txt": "# x1 f2 f1 cv\n# made by a\n7 4 1.5 0\n8 3 2 0\n9 0 0 1\n",
        "a/zdt/2.txt": "# columns: f2,f1\n5 1\n",
        "b/zdt/1.txt": "# run 1\n2 2\n",
    },
    "names or prose in comments": {
        "a/zdt/1.txt": "# cost mass\n1.5 4\n2 3\n",
        "a/zdt/2.txt": "# mass cost\n5 1\n",
        "b/zdt/1.txt": "# lowest cost\n2 2\n",
    },
    "row names of filtered frames": {
        "a/zdt/1.txt": "    cost  mass\n3    1.5     4\n17   2.0     3",
        "a/zdt/2.csv": '"","X","cost","mass"\n"1",17,1,5\n',
        "b/zdt/1.txt": '"cost" "mass"\n"17" 2 2\n',
        "b/zdt/2 - Copy.txt": "9 9",
    },
    "csv.writer on Windows": {"a/zdt.csv": "1.5,4\r\r\n2,3\r\r\n\r\r\n1,5\r\r\n", "b/zdt.csv": "2,2\r\r\n"},
    "variables and a reference front": {
        "a/zdt/run0_F.txt": "1.5 4\n2 3",
        "a/zdt/run0_X.txt": "9 9",
        "a/zdt/run1_F.txt": "1 5",
        "b/zdt/run0.txt": "2 2",
        "b/zdt/reference_front.txt": "0 0",
    },
    "text, Markdown and Parquet": {
        "a/zdt/1.csv": "name,f1,f2,status\nu,1.5,4,ok\nv,2,3,ok\nw,0,0,infeasible",
        "a/zdt/2.txt": "|    | f1 | f2 |\n|---:|---:|---:|\n|  7 |  1 |  5 |\n",
        "b/zdt/1.parquet": pd.DataFrame({"f1": [2], "f2": [2]}).to_parquet(),
    },
    "decimal commas": {"a/zdt/run1.csv": "1,5;4\n\n2;3\n", "a/zdt/run2.csv": "1;5", "b/zdt/run1.csv": "2;2"},
}


def results_of(path, **columns):
    return read_results(Path(path), lambda file: file, Columns(**columns))


def read(path, **columns):
    runs = results_of(path, **columns).runs
    return [(run.problem, run.player, None if run.points is None else run.points.tolist()) for run in runs]


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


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
        ({"r/a/p/1.txt": "NA 3.5\n1 2\n"}, "line 1: each row needs"),
        ({"r/a/p/1.txt": "oops 3.5\n1 2\n"}, "line 1: 'oops 3.5' is not"),
        ({"r/a/p/1.txt": "1,250 2,500\n"}, "decimals or thousands"),
        ({"r/a/p/1.csv": "0,1\n0.5,0.5\n"}, "header that pandas writes"),
        ({"r/a/p/1.csv": "0,0.1,0.9\n1,0.5,0.5\n"}, "may number the rows"),
        ({"r/a/p.dat": "1 5 1\n2 4 1\n0 6 2\n"}, "may number the runs"),
        ({"r/a/p_1.txt": "1 2", "r/a/p_2.txt": "1 2"}, "may or may not be its runs"),
        (
            {f"r/{player}_{problem}_run1.txt": "1 2" for player in "ab" for problem in "pq"},
            "both a player and a problem",
        ),
        ({"r/a/p/1.csv": "cost,mass\n1,2", "r/a/p/2.csv": "cost,time\n1,2"}, "other runs have"),
        ({"r": "problem,player,run,dim,f1,f2\np,a,1,10,1,2\np,a,1,30,5,6\n"}, "several fronts of one run"),
        ({"r": "problem,player,run,g1,f1,f2\np,a,1,-1,1,2\np,a,1,1,0,0\n"}, "columns.violation"),
        ({"r": "task,method,rep,cost,mass\np,a,1,1,2\n"}, "the key 'columns'"),
        ({"r/a/p/1.csv": "f1,f2,feasible\n1,2,True\n0,0,False"}, "which points are feasible"),
        ({"r/a/p/1.csv": "cost,mass,g1\n0,0,4"}, "which points are feasible"),
        ({"r/a/p/1.csv": "generation,f1,f2\n1,3,3\n2,1,1"}, "several fronts of one run"),
        ({"r/a/p/1.txt": "# no constraint violation\n1 2 3"}, "a header or a comment"),
        ({"r/a/p/1.txt": "cost mass\n3 1 5\n17 2 4"}, "one name less"),
        ({"r/a/p/1.csv": "f1,f2\n1,2\n#DIV/0!,3"}, "line 3: '#DIV/0! 3' is not"),
        ({"r/a/p/1.txt": "2 2\n0.1 9.5\n0.5 4.2"}, "count the rows"),
        ({"r/a/p/1.csv": "f1;f2\n1.200;9,5"}, "the point in 1.200"),
        ({"r/a/p/1.csv": "X1,X2\n1,2"}, "count as variables"),
        ({f"r/a/p/{name}.txt": "1 2" for name in ("run1", "run2", "merged")}, "merged.txt is named unlike"),
        ({"r/a/p/1.txt": "1 2", "r/a/p/1.csv": "1,2"}, "two endings"),
        ({"r": "problem,player,run,f1,f2,cv\np,a,1,1,2,3\n"}, "only infeasible points"),
        ({"r/a/p.txt": "1 2\n", "r/a/p.dat": "1 2\n"}, "twice"),
    ],
)
def test_bad_results_are_explained(files, message):
    write(files)
    with pytest.raises(InputError, match=message):
        read("r")


@pytest.mark.usefixtures("faults")
def test_known_misreadings():
    assert read("results/index_column") == [
        ("plant", "a", [[1.5, 2.5], [2.5, 1.5]]),
        ("plant", "b", [[1.6, 2.6], [2.6, 1.6]]),
    ]
    odd = [run[:2] for run in read("results/odd_names")]
    assert odd == [(p, a) for p in ("function1", "zdt1") for a in ("first", "var1") for _ in range(2)]
    assert [run[1:] for run in read("results/mixed_layouts")] == [
        ("first", [[1, 2], [2, 1]]),
        ("first", None),
        ("second", [[1.1, 2], [2, 1.1]]),
    ]
    assert read("results/instances.csv") == [
        ("knap/large", "a", [[100, 200]]),
        ("knap/large", "b", [[10, 20]]),
        ("knap/small", "a", [[1, 2]]),
        ("knap/small", "b", [[2, 3]]),
    ]


def test_an_array_of_moocore_has_its_sets_in_the_last_column():
    write({"r/a/p.dat": "1 5 1\n2 4 1\n3 5 2\n", "r/b/p.dat": "0 1\n1 0\n"})
    assert [points for *_, points in read("r")] == [[[1, 5], [2, 4]], [[3, 5]], [[0, 1], [1, 0]]]


def test_other_headers_can_be_named():
    write({"r.csv": "Task,Dim,Method,Rep,Total Cost,mass,g1\np,2,a,1,1,2,0\np,3,a,1,3,4,-1\np,3,a,1,0,0,1\n"})
    columns = {"player": "Method", "run": "rep", "objectives": ["mass", "Total Cost"], "violation": "g1"}
    assert read("r.csv", problem=["task", "dim"], **columns) == [
        ("p/2", "a", [[2, 1]]),
        ("p/3", "a", [[4, 3]]),
    ]


def test_the_columns_of_a_file_of_points_can_be_named_too():
    write({"r/a/p/1.csv": "gen,f1,f2,g1,g2\n1,1,2,0,-1\n2,0,0,0,4\n"})
    assert read("r", violation=["g1", "g2"], ignore="gen") == [("p", "a", [[1, 2]])]


def test_a_title_is_no_header_for_being_one_word_short():
    write({"r/a/p/1.txt": "Final front\n0.5 2 3\n1.5 1 3\n"})
    assert read("r") == [("p", "a", [[0.5, 2, 3], [1.5, 1, 3]])]


def test_merged_cells_are_named_as_the_cause():
    table = pd.DataFrame({"problem": "p", "player": "a", "run": [1, 2], "f1": 1, "f2": 2})
    table.set_index(["problem", "player", "run"]).to_excel("r.xlsx")
    with pytest.raises(InputError, match="merged cells"):
        read("r.xlsx")


def test_a_folder_says_what_it_found_and_what_it_left_out(common_store):
    write({f"r/{name}": text for name, text in LAYOUTS["jmetal"].items()})
    assert [item.split()[0] for item in results_of("r").left_out] == [
        f"data/a/zdt/{name}" for name in ("BEST_HV_FUN.csv", "HV", "VAR.0.tsv")
    ]
    said = start("rank", "results=r", f"store={common_store}").communicate()[0]
    assert "Players: a (2 runs), b (1 run)\nProblems: zdt (2 objectives)\nLeft out: data/a/zdt/BEST" in said


def test_results_have_at_most_thirty_objectives(jobs):
    write({f"r/{player}/p/1.txt": "1 " * 31 for player in "ab"})
    with pytest.raises(InputError, match="2 to 30 objectives"):
        jobs.rank(results="r")


@pytest.mark.parametrize(
    "printed",
    ["0,25 1,75", "0,25;1,75\r\n", "[[0.25, 1.75]]", "# done\n0.25,1.75", "2.5D-01\t1.75", "(0.25 1.75),"],
)
def test_what_a_program_prints(printed):
    assert printed_rows(printed).tolist() == [[0.25, 1.75]]
    with pytest.raises(RunError, match="line 1"):
        printed_rows(f"Starting\n{printed}")
