"""Numba, devices and threads: what makes one rule source run on CPU and GPU."""
