"""The suites ZDT, DTLZ and WFG, compiled."""
