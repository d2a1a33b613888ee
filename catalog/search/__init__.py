"""Searching a topic's approved resources. `finding.Results` answers a `request.Search`."""
