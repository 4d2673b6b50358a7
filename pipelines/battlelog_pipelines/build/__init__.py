"""Building the warehouse: the store is packed into segments, and Beam turns each into Parquet files."""
