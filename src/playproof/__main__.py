"""`python -m playproof`."""

from playproof.cli.app import main

main()
