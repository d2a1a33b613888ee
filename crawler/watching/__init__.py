"""How a running topic is doing, and the means to tune it. crawler.curating has the pages."""
