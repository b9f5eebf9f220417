"""Hours by pay code, and the file that a payroll service imports."""
