"""What the benchmarks and the tests share, and users do not need."""
