"""Which waiting links are likeliest to lead to pages on the topic."""
