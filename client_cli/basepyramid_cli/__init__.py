"""The `basepyramid` command, and the terminal client that it opens. No name here is public."""
