"""Writing the certificate of a loss. ``proof`` checks it, and trusts nothing here."""
