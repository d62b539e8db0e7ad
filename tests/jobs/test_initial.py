"""What users may write in tuner.initial."""

from pathlib import Path

import pandas as pd
import pytest

import paretune
from paretune import InputError, Moead
from paretune.jobs.initial import head_start
from paretune.jobs.resolver import Resolver
from paretune.tuning.spaces.choice import create_space
from paretune.tuning.spaces.given import nearest
from paretune.tuning.tuners.tuner import Tuner

SPACE = {
    "Rate": [0.0, 1.0],
    "size": [1, 100],
    "mode": ["None", "very rich"],
    "depth": {"type": "ordinal", "values": [1, 2, 4], "condition": "mode == 'very rich'"},
    "elite": {"type": "binary"},
    "forbidden": ["Rate > 0.9 & size > 50"],
}
USUAL = {"Rate": 0.5, "size": 500, "mode": "None", "depth": 4, "elite": False}
MEANT = [
    {"Rate": 0.25, "size": 7, "mode": "None", "depth": None, "elite": True},
    {"Rate": 1.0, "size": 30, "mode": "very rich", "depth": 2, "elite": False},
]
FILES = {
    "plain.csv": "Rate,size,mode,depth,elite\n0.25,7,None,,True\n1,30,very rich,2,False\n",
    "german.csv": "Good ones;;;;\n\nRATE;Size;Mode;Depth;Elite\n0,25;7;none;4;TRUE\n;;;;\n"
    "1;30,0;Very rich;2.0;FALSE",
    "noted.csv": "who,Rate,size,mode,depth,elite\nme,.25,7,None,,true\nyou,1,3e1,very rich,2,false\n",
    "irace.txt": "## Tried size and depth\nsize  Rate mode depth elite\n# a b c d\n7  0.25 None NA TRUE\n"
    '30 1 "very rich" 2 FALSE # ours\n',
}


def start_from(given):
    sources = Tuner.create({"kind": "race", "initial": given}).initial
    return head_start(sources, Resolver(None, Path()), create_space(SPACE, Moead(), Path), USUAL)


@pytest.mark.parametrize("name", FILES)
def test_a_table_as_people_save_it_gives_its_rows(name):
    Path(name).write_text(FILES[name])
    assert start_from(Path(name)).initial == MEANT


def test_mappings_frames_and_files_mix_and_repeats_count_once():
    pd.DataFrame(MEANT).to_parquet("both.parquet")
    Path("one.yaml").write_text("{Rate: 0.25, size: 7, elite: true}")
    assert start_from(["one.yaml", pd.DataFrame(MEANT), "both.parquet", MEANT[1]]).initial == MEANT


def test_what_is_left_out_is_as_usual_and_the_default_is_moved_into_the_space():
    known = start_from({"mode": "very rich"})
    assert known.default == {"Rate": 0.5, "size": 100, "mode": "None", "depth": None, "elite": False}
    assert known.initial == [known.default | {"mode": "very rich", "depth": 4}]


def test_a_value_that_is_left_out_is_not_taken_for_the_level_none():
    space = create_space({"search": ["none", "two_opt"], "depth": [1, 2, 4]}, Moead(), Path)
    assert nearest(space, {"depth": 3.7}, {"search": "two_opt"}) == {"search": "two_opt", "depth": 4}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sise": 3}, "Did you mean 'size'"),
        ({"size": 101}, r"size=101 is outside the space, which has integers in \[1, 100\]"),
        ({"size": 2.5}, "outside the space"),
        ({"Rate": "fast"}, "outside the space"),
        ({"mode": "poor"}, "outside the space"),
        ({"depth": 2}, "depth has no effect unless"),
        ({"Rate": 1, "size": 60}, "forbids"),
        ("Rate,size\n0.5,3\n2,3\n", "given.csv, line 3: Rate=2.0 is outside"),
        ("Rate,sizes,mode\n0.5,3,None\n", "Did you mean 'size'"),
        ("size,Size\n1,2\n", "two columns"),
        ("Rate,size\n#DIV/0!,2\n0.5,3\n", "line 2: rate is '#DIV/0!'"),
        ("a,b\n1,2\n", "needs a header"),
    ],
)
def test_a_configuration_that_cannot_be_meant_is_refused(given, message):
    if isinstance(given, str):
        Path("given.csv").write_text(given)
    with pytest.raises(InputError, match=message):
        start_from("given.csv" if isinstance(given, str) else given)


def test_an_earlier_job_gives_its_winner_and_its_history_to_a_narrower_space(common_store):
    keys = {"evaluations": 300, "runs": 2, "budget": 30, "store": common_store}
    first = paretune.tune("zdt1", tuner="race", **keys)
    space = {"population": [10, 12], "mutation": [0.1, 1.0]}
    second = paretune.tune("zdt2", tuner={"kind": "race", "initial": first}, space=space, **keys)
    population = min(first.best["population"], 12)
    assert second.history[list(space)].iloc[0].tolist() == [population, first.best["mutation"]]
    assert paretune.audit(second.out, store=common_store).succeeded
    known = head_start([first.out], Resolver(None, Path()), create_space("moead", Moead(), Path), {})
    assert known.histories[0].shares.tolist() == first.history.panel_share.tolist()


def test_more_configurations_than_the_first_population_holds_are_refused():
    tuner = {"population": 4, "initial": [{"population": size} for size in range(10, 14)]}
    with pytest.raises(InputError, match=r"room for 3.*tuner\.population"):
        paretune.tune("zdt1", tuner=tuner)


@pytest.mark.parametrize(
    ("tuner", "usable"), [("jde", 3 * 20 * 2), ({"kind": "race", "batch": 32, "repetitions": 1}, 80)]
)
def test_a_dry_run_says_how_many_workers_the_plan_can_use(tuner, usable, common_store):
    estimate = paretune.tune(["zdt1", "zdt2"], 100, tuner=tuner, dry_run=True, store=common_store)
    assert estimate.usable_workers == usable and f"up to {usable} workers" in estimate.finding
