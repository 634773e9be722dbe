"""Timings of gamepath against its peers. Run `python -m benchmarks`."""
