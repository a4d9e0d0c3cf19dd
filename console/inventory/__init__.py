"""What we hold: how much of each kind of finding is in the workspace, and since when."""
