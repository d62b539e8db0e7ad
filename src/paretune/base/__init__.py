"""What every layer needs: errors, settings, digests, compilation and tables."""
