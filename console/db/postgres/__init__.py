"""What only PostgreSQL needs: the database backend, and rewriting a table while pages read it."""
