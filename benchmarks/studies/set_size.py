"""python -m benchmarks.studies.set_size OUT: the figures of docs/set-size-study.md."""

import sys
from pathlib import Path

import pandas as pd


def judged(out):
    """Every pair with our verdict, and with the paper's: do ratings ± 2 deviations overlap?"""
    keys = ["set", "problem", "player"]
    board, pairs = (
        pd.read_csv(out / f"{name}.csv", dtype={"set": str}).fillna("") for name in ("leaderboard", "pairs")
    )
    rated = board[[*keys, "rating", "deviation"]]
    pairs = pairs.merge(rated).merge(
        rated, left_on=[*keys[:2], "opponent"], right_on=keys, suffixes=("", "_other")
    )
    apart = (pairs.rating - pairs.rating_other).abs() > 2 * (pairs.deviation + pairs.deviation_other)
    paper = (pairs.rating > pairs.rating_other).map({True: "better", False: "worse"}).where(apart, "unclear")
    return board, pairs.assign(paper=paper, ours=pairs.verdict)


def tally(title, pairs):
    print(f"\n{title}: {len(pairs)} pairs, {(pairs.rating > pairs.rating_other).sum()} rated higher")
    print(pairs[["paper", "ours"]].apply(pd.Series.value_counts).fillna(0).astype(int).to_string())


def main(out):
    board, pairs = judged(out)
    sets = pd.read_csv(out / "sets.csv")
    print(sets.drop(columns="problems").round(3).to_string(index=False))
    print(pd.read_csv(out / "sizes.csv").to_string(index=False))
    winners = pairs[(pairs.ranking == "winners") & (pairs.player != "default")]
    tally("Tuned against default", versus := winners[winners.opponent == "default"])
    print(versus.groupby("problem")[["paper", "ours"]].agg(lambda verdicts: (verdicts == "better").sum()).T)
    repetitions = pairs[(pairs.ranking == "repetitions") & (pairs.player < pairs.opponent)]
    tally("Repetitions", repetitions)
    print(repetitions.groupby("set")[["paper", "ours"]].agg(lambda verdicts: (verdicts != "unclear").sum()).T)
    tuned = winners[winners.opponent != "default"]
    tally("Set against set", tuned[tuned.player < tuned.opponent])
    first, largest = sets.problems[0], f"set {sets['set'].iloc[-1]}"
    tally(f"Set 1 on {first}", tuned[(tuned.player == "set 1") & (tuned.problem == first)])
    tally("The largest set against the others", tuned[tuned.player == largest])
    print(
        board[board.ranking == "winners"].pivot(index="player", columns="problem", values="rank").to_string()
    )
    indicators = pd.read_csv(out / "indicators.csv")
    print(indicators.pivot_table("igd_plus", "player", "problem", "median").round(4).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
