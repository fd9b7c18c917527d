"""Django's PostgreSQL backend, with a shorter way for the statements of `marketplace.compiled`."""
