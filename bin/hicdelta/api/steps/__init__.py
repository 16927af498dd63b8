"""One module for each step, with a function of the same name and the type of its result."""
