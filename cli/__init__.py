"""The command line: one file for each command. It parses arguments and prints."""
