"""One module for each way of showing a camera. Each has a `detect` that takes a page and yields findings."""
