"""The payroll file: its totals, its layout, and saving it."""
