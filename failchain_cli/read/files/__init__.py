"""From a path to chunks of lines: finding, unpacking, decoding and splitting. Knows no format of record."""
