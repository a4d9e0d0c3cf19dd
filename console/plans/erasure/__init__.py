"""Erasing terms from the whole workspace. `cases` is what people do, and `progress` what follows."""
