# Races configurations that a model of their games proposes. It needs the fewest runs.
kind: race
batch: 3 # workers to keep busy; fixed, so that results don't depend on `workers`
population: 20 # configurations in a generation
generations: 10 # after the first population
repetitions: 3 # independent searches, whose winners meet in a tournament
initial: [] # configurations to start from: mappings, tables, irace's configurations files or earlier jobs
