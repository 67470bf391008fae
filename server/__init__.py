"""The Sandlot server and its command line."""
