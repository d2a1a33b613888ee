"""Starting and pausing a crawl, its limits, and how many workers may crawl at once."""
