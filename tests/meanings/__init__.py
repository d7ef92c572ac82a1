"""Tests the tables of meanings against qemu, or against examples."""
