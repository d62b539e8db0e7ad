"""Compilation, random numbers and SIMD for compiled code.

It is private, and numba's internals stay in here.
"""
