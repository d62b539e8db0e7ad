import re
from pathlib import Path

import pytest

from paretune.core.errors import InputError
from paretune.problems.ordering.files import read_system, write_system
from paretune.problems.ordering.problem import OrderProblem
from tests.problems.ordering.plain import random_system

TEXT = """\
DIMENSION 3
DEPENDENCY
1\t2 I\t2 Us
2\t3 Us
3\t1 As
ATTRIBUTE
2\t3 9\t3 3\t1 7
3\t1 1
METHOD
3\t1 2
METHODRETURNTYPE
METHODPARAMTYPE
3\t1 5
ASPECTS
1\t3
END
MAPPING
1\t01
2\t02
3\t03 - 4
"""


def read(text):
    Path("shop.txt").write_bytes(text.encode())
    return read_system(Path("shop.txt"))


def contents(system):
    return system.names, system.edges.tolist(), system.kinds.tolist(), system.weights.tolist()


def test_a_hard_kind_and_the_last_weight_count_and_a_stray_weight_does_not():
    assert contents(read(TEXT)) == (
        ("01", "02", "03 - 4"),
        [[0, 1], [1, 2], [2, 0]],
        ["I", "Us", "As"],
        [[0, 0, 0, 0], [3, 0, 0, 0], [1, 2, 0, 5]],
    )


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\t\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "\n \n").replace("\t", "   "),
        "\ufeff" + TEXT.rstrip(),
        TEXT.lower(),
        TEXT.upper(),
    ],
)
def test_spelling_changes_nothing(text):
    assert contents(read(text)) == contents(read(TEXT))


def test_without_a_mapping_units_go_by_number_and_the_problem_by_its_file():
    assert read(TEXT.partition("MAPPING")[0]).names == ("1", "2", "3")
    assert OrderProblem.from_file("shop.txt").name == "shop"


@pytest.mark.parametrize("seed", range(5))
def test_what_is_written_reads_back(seed):
    system = random_system(seed, 12, 10 * seed)
    write_system(system, Path("system.txt"))
    assert contents(read_system(Path("system.txt"))) == contents(system)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (TEXT, "", "line 1: The file is empty"),
        ("DIMENSION 3\n", "", "line 1: A system starts with 'DIMENSION'"),
        ("DIMENSION 3", "DIMENSION 999999999999", "line 1: DIMENSION must be a whole number from 2 to 50000"),
        ("DEPENDENCY\n", "", "line 2: Expected the heading DEPENDENCY"),
        ("2\t3 Us", "2\t4 Us", "line 4: A unit must be a whole number from 1 to 3, not '4'"),
        ("2\t3 Us", "0\t3 Us", "line 4: A unit must be"),
        ("2\t3 Us", "2\t3", "line 4: A row is a unit, then pairs of target and kind"),
        ("2\t3 Us", "2\t3 Uses", "line 4: 'Uses' is not one of the kinds I, It, Ag, Us, As, Ad"),
        ("3\t1 2", "3\t1 -2", "line 10: A weight must be a whole number"),
        ("3\t1 2", "3\t1 2.5", "line 10: A weight must be a whole number"),
        ("3\t1 1", "3\t1 2147483647", "add up to 2147483647 at most"),
        ("METHOD\n", "METHODS\n", "line 9: 'METHODS' is not one of the sections"),
        ("METHOD\n", "ATTRIBUTE\n", "line 9: ATTRIBUTE appears for the second time"),
        ("1\t3\n", "1\t4\n", "line 15: A unit must be"),
        ("2\t02\n", "", "line 19: MAPPING ends without a name for unit 2"),
        ("2\t02\n", "1\t02\n", "line 19: Unit 1 needs exactly one name"),
        ("3 Us\n3\t1 As", "3 Ag\n3\t1 It", "1 (01) -> 2 (02) -> 3 (03 - 4) -> 1 (01) form a cycle"),
        ("3\t1 As", "3\t3 I", "3 (03 - 4) -> 3 (03 - 4) form a cycle"),
    ],
)
def test_mistakes_are_named_with_their_line(old, new, message):
    with pytest.raises(InputError, match=f"^shop.txt.*{re.escape(message)}"):
        read(TEXT.replace(old, new))


def test_a_file_cut_anywhere_before_its_end_is_refused():
    for length in range(TEXT.index("\nEND") + 4):
        with pytest.raises(InputError, match=r"shop\.txt, line \d+: "):
            read(TEXT[:length])
