"""Writing bags and videos."""
