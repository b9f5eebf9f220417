"""Commands for working hours: punches, shifts, time off, payroll and reports."""
