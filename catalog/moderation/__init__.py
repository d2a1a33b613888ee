"""The review queue, and every change that a person makes to a resource."""
