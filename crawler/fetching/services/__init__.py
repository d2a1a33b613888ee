"""Clients for the outside services that an operator may set."""
