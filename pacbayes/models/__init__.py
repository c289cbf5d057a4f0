"""All state, and its form as a link."""
