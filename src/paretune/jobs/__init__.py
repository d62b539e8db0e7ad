"""One module per command. These functions are the Python API."""
