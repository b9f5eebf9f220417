"""What the product does: enrol, record, apply the rules, import and report."""
