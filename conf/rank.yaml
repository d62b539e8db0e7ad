# Rate players in a tournament.
defaults:
  - scored
  - _self_
  - experiment: null

problems: null # as in solve; the bundled ones, or all that `results` has
players: null # default, optimiser names, best.yaml files, run ids, or {name: ..., optimiser: ..., key: value}
results: null # or fronts made elsewhere: a table, a folder of runs, or an earlier job's folder
columns: {} # the table's headers for problem, player, run, objectives and violation, and those to ignore
