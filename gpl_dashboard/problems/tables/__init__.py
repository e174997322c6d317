"""Tables of evaluated designs: bytes, then cells, then columns with roles, then a dataset."""
