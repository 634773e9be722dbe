"""Moving bodies along their routes on a top-down map."""
