"""Records jobs in MLflow."""
