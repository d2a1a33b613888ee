"""The steps that the pipeline adds for webcams: deferring a page until its images are probed, and saving cameras."""
