"""Reading and exporting the audit log. `console.audit_log` writes it."""
