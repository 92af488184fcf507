"""A shop's product list: its files, columns and prices."""
