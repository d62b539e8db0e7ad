# Races configurations that a model of their games proposes. It needs the fewest runs.
kind: race
batch: 8 # least runs asked for at once; fixed, so that results don't depend on the workers
population: 20 # configurations in a generation
generations: 10 # after the first population
repetitions: 3 # independent searches, whose winners meet in a tournament
