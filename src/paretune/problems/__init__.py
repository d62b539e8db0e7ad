"""Problems: test orders, real vectors, and instances passed on to a user's own solver."""
