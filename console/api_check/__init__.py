"""Trying, in a throwaway store, each behaviour of the API that the console relies on."""
