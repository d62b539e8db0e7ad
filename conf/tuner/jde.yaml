# Self-adaptive differential evolution with chess ratings, as in the paper.
kind: jde
