"""Clients of the reading services that an operator may set up."""
