"""Reading, editing, deleting and rolling back one memory."""
