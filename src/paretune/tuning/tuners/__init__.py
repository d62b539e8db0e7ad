"""Tuners. Each has a module here and a file in conf/tuner."""
