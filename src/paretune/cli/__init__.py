"""The command line: arguments, Hydra and terminal output."""
