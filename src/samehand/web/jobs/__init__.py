"""Long tasks: a queue, and a process for each job."""
