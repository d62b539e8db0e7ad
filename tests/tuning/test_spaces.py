from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from paretune import InputError
from paretune.installation.package import choices
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.catalogue import Catalogue
from paretune.tuning.spaces.choice import check_space, create_space
from paretune.tuning.spaces.expression import Expression

IRACE = """
# name      switch         type   domain             condition
engine      "--"           c      (tabu, "a, b", 3)  # a comment with a " in it
walk.length "--walk "      i,log  (1, 1000)          | engine %in% c("tabu", "3") && depth > 1
depth       "--depth="     o      (1, 2, 8)
keep        "--keep "      i      (1, "min(walk.length, 10)")
lambda      "-l#"          r      (0.00, 1e-1)       | !(engine == 3)

[forbidden]
engine == "tabu" & lambda > 0.05
[global]
digits = 2
"""


def space_of(given, optimiser="moead"):
    return create_space(given, Optimiser.create(optimiser), Path)


def irace_space(text):
    Path("parameters.txt").write_text(text)
    return space_of("parameters.txt")


def drawn(space, count):
    rng = np.random.default_rng(0)
    return [space.decode(space.draw(rng)) for _ in range(count)]


def test_an_irace_file_gives_only_configurations_that_obey_it():
    space = irace_space(IRACE)
    assert [parameter.switch for parameter in space.parameters] == [
        "--",
        "--walk ",
        "--depth=",
        "--keep ",
        "-l#",
    ]
    configurations = drawn(space, 300)
    assert {c["engine"] for c in configurations} == {"tabu", "a, b", "3"}
    for c in configurations:
        assert (c["walk.length"] is not None) == (c["engine"] != "a, b" and c["depth"] != "1")
        assert c["keep"] is None if c["walk.length"] is None else 1 <= c["keep"] <= min(c["walk.length"], 10)
        assert c["lambda"] is None if c["engine"] == "3" else c["lambda"] == round(c["lambda"], 2)
        assert not (c["engine"] == "tabu" and c["lambda"] > 0.05)
        assert space.decode(space.encode(c)) == c


def test_draws_are_even_on_each_scale():
    space = space_of({"n": [1, 4], "rate": {"type": "real", "range": ["1e-6", 1], "log": True}})
    configurations = drawn(space, 2000)
    assert all(430 < count < 570 for count in Counter(c["n"] for c in configurations).values())
    assert np.mean([c["rate"] < 1e-3 for c in configurations]) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a > 1 | b == 'x' & a < 0", True),
        ("!a == 3", True),
        ("missing > 1", None),
        ("missing > 1 | a == 2", True),
        ("missing > 1 & a == 3", False),
        ("!(missing %in% c(1, 2))", True),
        ("is.na(missing) && !is.na(a)", True),
        ("-a^2 + 7 %% 4 + 7 %/% 2", 2),
        ("b in ['x', 'y'] and not a >= 3", True),
        ("flag == TRUE & as.numeric('2') == a", True),
    ],
)
def test_expressions_follow_r(text, value):
    assert Expression(text).value({"a": 2, "b": "x", "missing": None, "flag": "true"}) == value


@pytest.mark.parametrize(
    "text",
    ["system('touch made')", "__import__('os')", "a[0]", "(a).real", "a if a else a", "a =", "(" * 900],
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="Cannot read"):
        Expression(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a "-a" r (1, 0)', "line 1.*reversed"),
        ('a "-a" r (0, 1)\nb -b r (0, 1)', "line 2: Expected"),
        ('a "-a" r,log (0, 1)', "above 0"),
        ('a "-a" r (0, 1)\na "-a" r (0, 1)', "twice"),
        ('a "-a" r (0, 1) | c > 1', "Unknown parameter.*'c'"),
        ('a "-a" r (0, 1) | b > 1\nb "-b" r (0, 1) | a > 1', "depend on each other"),
        ("# nothing", "needs 1 to"),
    ],
)
def test_a_bad_space_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        irace_space(text)


def test_the_default_comes_from_the_space_then_the_optimiser_then_midpoints():
    space = space_of(
        {"parameters": {"a": [0, 10], "b": [0.0, 1.0], "c": ["x", "y"], "d": [2, 8]}, "defaults": {"a": 1}}
    )
    assert space.default({"a": 9, "b": 0.9}) == ({"a": 1, "b": 0.9, "c": "x", "d": 5}, ["c", "d"])


@pytest.mark.parametrize("name", choices("space"))
def test_every_ready_space_suits_its_optimiser(name):
    optimiser = Optimiser.create(
        "moead"
        if name.startswith("moead")
        else {"kind": "pymoo", "algorithm": "nsga2"}
        if name == "pymoo"
        else name
    )
    problems = Catalogue(Path, False, False).resolve("zdt1", {})
    check_space(space := create_space(name, optimiser, Path, problems), optimiser, problems, 1000)
    assert space.default(optimiser.own_defaults())[1] == []


def test_values_that_the_optimiser_refuses_are_found_before_the_search():
    with pytest.raises(InputError, match=r"refuses\. optimiser\.crossover="):
        check_space(
            space_of({"crossover": [0.5, 2.0]}),
            Optimiser.create("moead"),
            Catalogue(Path, False, False).resolve("zdt1", {}),
            1000,
        )


def test_irace_files_with_brackets_sequences_and_xor():
    space = irace_space(
        'ants "--ants " i (2, 20)\n'
        'elite "--elite " i (1, min(ants, 10)) | ants %in% c(2:4, 19) & !(ants %in% -1:2)\n'
        'cross "--cross " c (sbx(20), "de(0.5, 1)", blx(0.1,0.2))\n'
        'rate "--rate " r (0, 1) | xor(ants > 10, cross == "sbx(20)")\n'
    )
    assert space.parameters[2].values == ["sbx(20)", "de(0.5, 1)", "blx(0.1,0.2)"]
    for c in drawn(space, 200):
        assert 1 <= c["elite"] <= min(c["ants"], 10) if c["ants"] in (3, 4, 19) else c["elite"] is None
        assert (c["rate"] is not None) == ((c["ants"] > 10) != (c["cross"] == "sbx(20)"))
