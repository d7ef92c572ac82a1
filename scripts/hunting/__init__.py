"""The parts of scripts/hunt."""
