# Your function(problem, evaluations, seed, **parameters). Any other key is one of its parameters.
kind: function
function: null # module:function
timeout: null # seconds after which a run is ended, and loses its games
sources: [] # more files or folders that decide its results
parameters: {} # those of its parameters that are named like one of these keys
