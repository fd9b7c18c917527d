"""The figures that the console, the API and the commands show. They only read, and take no request."""
