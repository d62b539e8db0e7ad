# Gives each objective to the candidate that best ranked recent points before it saw them.
kind: adaptive
candidates: [rbf, {kind: rbf, name: log_rbf, logarithm: true}, knn] # the first one starts
window: 32 # recent points that the candidates are judged on
margin: 0.02 # gain in rank accuracy that a switch needs
