"""Import: from ZIPs, folders and loose files to a plan."""
