# Show the size of the store, prune its runs, or export costly evaluations.
prune: null # delete the runs stored more than this many days ago; 0 for all. Costly evaluations stay
export: null # a folder for the costly evaluations, as one table per problem
store: mlruns # the folder of the store
