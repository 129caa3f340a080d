"""`python -m generator` is the command `nightreel`."""

from generator.cli import main

main(prog_name="nightreel")
