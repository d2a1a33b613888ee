"""Trains the models on what people decided, and applies them to what is stored."""
