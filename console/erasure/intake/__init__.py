"""A list of requests, from the file that was saved to the cases that it opens."""
