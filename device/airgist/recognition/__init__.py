"""Engines that turn windows of speech into words, behind the interface in `engine`."""
