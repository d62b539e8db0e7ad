"""What a job leaves behind: its folder, its inputs, its provenance and its MLflow run."""
