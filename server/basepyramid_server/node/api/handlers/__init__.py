"""A function for each request, grouped by subject. `dispatch.HANDLERS` lists them all."""
