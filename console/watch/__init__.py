"""The watch: notices when what an erasure removed is written again, and never writes it back itself."""
