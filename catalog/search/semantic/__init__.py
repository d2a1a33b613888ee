"""The sentence model, the vectors that it gives resources for searching and for judging, and the nearest."""
