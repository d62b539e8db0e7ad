# Self-adaptive differential evolution with chess ratings, as in the paper.
kind: jde
population: 20 # configurations in a generation
generations: 10 # after the first population
repetitions: 3 # independent searches, whose winners meet in a tournament
initial: [] # configurations to start from: mappings, tables, irace's configurations files or earlier jobs
