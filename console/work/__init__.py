"""Any plan's preview, progress and result, and the list of work left unfinished."""
