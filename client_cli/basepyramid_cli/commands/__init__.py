"""The `basepyramid` command. Only these modules import the server, and only when it is needed."""
