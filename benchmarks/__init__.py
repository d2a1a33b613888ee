"""Measurements of the product. Each module is run as `python -m benchmarks.NAME DATA_FOLDER`."""
