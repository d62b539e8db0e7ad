# This machine's cores.
kind: local
