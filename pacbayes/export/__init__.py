"""The offline page, from the same figures as the live one."""
