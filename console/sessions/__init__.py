"""Sessions and what they wrote, attaching stores to new ones, and dreams."""
