# @package _global_
# The paper's study of nested sets, in its order of the systems.
problems: [jhotdraw, mybatis, bcel, jboss, ajhotdraw, tollsystems, ajhsqldb, healthwatcher]
evaluations: 60000
runs: 15
tuner: {population: 20, generations: 30, repetitions: 8}
