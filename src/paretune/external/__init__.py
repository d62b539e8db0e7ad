"""Code and programs of users: finding them, running them, and telling when they change."""
