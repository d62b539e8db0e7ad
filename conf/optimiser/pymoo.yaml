# Any pymoo algorithm. Any other key goes to its constructor.
kind: pymoo
algorithm: null # a name, such as spea2, or module:class
population: 100 # or the number of reference directions
crossover: null # probability per pair of parents; null keeps the algorithm's own
mutation: null # probability per child
crossover_index: null # SBX's distribution index
mutation_index: null # polynomial mutation's distribution index
timeout: null # seconds after which a run is ended, and loses its games
sources: [] # more files or folders that decide its results
parameters: {} # those of its parameters that are named like one of these keys
