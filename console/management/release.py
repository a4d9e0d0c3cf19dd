"""The release's number, which the build reads too."""

VERSION = "1.0.0"
NAME = f"Memory Console {VERSION}"
