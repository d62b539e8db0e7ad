"""Where tasks are done. Each executor has a module here and a file in conf/executor."""
