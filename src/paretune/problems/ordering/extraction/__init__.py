"""A test-order system from Python source, which is read and never run."""
