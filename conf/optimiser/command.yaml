# Your program, which prints one objective vector per line. Any other key is one of its parameters.
kind: command
command: null # such as 'python solver.py {problem} {seed} {parameters}'; also {evaluations}, {checkpoints}
switches: {} # by parameter, where it is not "--name "
timeout: null # seconds after which a run is ended, and loses its games
sources: [] # more files or folders that decide its results
parameters: {} # those of its parameters that are named like one of these keys
