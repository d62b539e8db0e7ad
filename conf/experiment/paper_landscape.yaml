# @package _global_
# The study of the temporal landscapes paper, without Kriging, which the paper could not finish.
problems: bbob-biobj
surrogates: [idw, idwr, knn, lr_knn, no_structure]
evaluations: 8192
checkpoints: [256, 1280, 1792, 8192]
runs: 15
scale: false
