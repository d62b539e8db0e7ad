# Make a test-order system from Python source, without running it.
defaults:
  - common
  - _self_

source: null # a folder of Python files
unit: class # class or module
exclude: [tests, "test_*.py", "*_test.py", conftest.py, site-packages, node_modules] # patterns of names, or of paths below source
