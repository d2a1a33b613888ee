"""What the curator's pages do, and every function that runs as a job."""
