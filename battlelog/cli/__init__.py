"""The command line, a module for each group of commands. They only parse arguments and print."""
