"""The whole knowledge base in one file, which restores to either database."""
