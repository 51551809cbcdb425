"""`python -m airgist.box` is the `airgist-box` command."""

from airgist.box.cli import main

main()
